"""Redis: one server or a cluster, and a cache in front of PostgreSQL."""
