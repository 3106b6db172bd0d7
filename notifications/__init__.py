"""Telling users and the backend what has happened: events, the inbox, streams and webhooks."""
