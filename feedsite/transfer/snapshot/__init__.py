"""Exports a whole site to a folder of JSON Lines, and imports such a folder."""
