"""Importing data from files, and exporting a whole site."""
