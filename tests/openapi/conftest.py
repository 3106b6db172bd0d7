import pytest

from benchmarks.site import running_site
from tests.ops.helpers import SMALL


@pytest.fixture
def site(tmp_path):
    settings = {**SMALL, "FEEDSITE_RATE_LIMITS": "off"}
    with running_site(tmp_path / "site", env=settings) as site:
        yield site
