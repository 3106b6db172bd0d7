"""The HTTP calls for posts, engagement and media."""
