import pytest


@pytest.fixture
def pair(app):
    """A reader with a live feed, and an author whom it follows."""
    reader, author = app.accounts("reader author")
    reader.follow(author)
    reader.page()
    return reader, author
