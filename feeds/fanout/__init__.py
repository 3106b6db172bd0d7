"""Delivering posts to lists, and recording which posts are delivered."""
