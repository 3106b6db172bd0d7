"""Benchmarks that drive the running product."""
