import pytest


@pytest.fixture
def people(app):
    return app.accounts("ann bob cat")
