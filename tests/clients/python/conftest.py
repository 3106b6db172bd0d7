import pytest

from feedsite_client import transport


@pytest.fixture(autouse=True)
def short_backoff(monkeypatch):
    monkeypatch.setattr(transport, "FIRST_BACKOFF_SECONDS", 0.01)
    monkeypatch.setenv("no_proxy", "*")
