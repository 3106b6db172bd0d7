"""Delivering posts to lists, and recording how far delivery has got."""
