import pytest

from tests.moderation.staff import Staff


@pytest.fixture
def moderator(app):
    return Staff("mo", groups=["Moderators"])


@pytest.fixture
def operator(app):
    return Staff("root", is_superuser=True)
