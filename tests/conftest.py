import pytest
from django.core.management import call_command

from ranking import deadline
from tests.app import App


@pytest.fixture(scope="session")
def django_db_setup(django_db_blocker):
    """Use the run's private database as it is, with no second one made for tests."""
    with django_db_blocker.unblock():
        call_command("migrate", verbosity=0)


@pytest.fixture
def app(django_db_setup, django_db_blocker, settings, monkeypatch):
    """An empty site on which transactions really commit, with no worker and no rate limits."""
    settings.FEEDSITE_RATE_LIMITS = False
    # A busy machine must not decide whether a page is ranked. Tests of the limit set their own.
    monkeypatch.setattr(deadline, "LIMIT_SECONDS", 5)
    with django_db_blocker.unblock():
        app = App()
        yield app
        app.wipe()


@pytest.fixture
def pair(app):
    """A reader with a live feed, and an author whom it follows."""
    reader, author = app.accounts("reader author")
    reader.follow(author)
    reader.page()
    return reader, author


@pytest.fixture
def small_cap(settings):
    settings.FEEDSITE_FEED_CAP = 12
    return settings.FEEDSITE_FEED_CAP


@pytest.fixture
def low_threshold(settings):
    """Authors are pulled from three followers up, and pushed again from one down."""
    settings.FEEDSITE_PULL_ABOVE = 2
    settings.FEEDSITE_PUSH_BELOW = 2
