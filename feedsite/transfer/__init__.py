"""Moving data in from files."""
