"""Finding posts and accounts beyond a viewer's follows: search, trends and suggestions."""
