"""Live updates: polls that the server makes for a client when there may be news."""
