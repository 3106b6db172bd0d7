"""Telling the app what has happened, and whom to notify."""
