import pytest

from core import metrics


@pytest.fixture(autouse=True)
def _forget_earlier_tests():
    with metrics.unsaved():
        pass
