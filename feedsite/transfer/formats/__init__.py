"""Reads CSV, TSV, JSON Lines and edge lists into records of the same type."""
