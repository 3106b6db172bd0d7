"""PostgreSQL: hand-written SQL, the connections of a web process, and standbys."""
