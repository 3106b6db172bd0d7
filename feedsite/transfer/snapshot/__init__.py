"""A whole site as a folder of JSON Lines, and back."""
