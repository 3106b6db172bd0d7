"""Importing posts."""
