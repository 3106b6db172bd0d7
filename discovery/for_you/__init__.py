"""The For You feed: posts from within and beyond the viewer's follows."""
