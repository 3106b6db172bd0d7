"""The web, worker and scheduler roles, their checks at start, and their health."""
