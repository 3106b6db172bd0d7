"""CSV, TSV, JSON Lines and edge lists as records of one shape."""
