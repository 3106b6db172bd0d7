"""Running the service: its processes, its private servers and its health."""
