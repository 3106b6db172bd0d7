"""The HTTP calls for reports, and for moderating with the server key."""
