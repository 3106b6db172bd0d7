import httpx
import pytest

from benchmarks.site import running_site
from tests.ops.helpers import SMALL


@pytest.fixture
def site(tmp_path):
    settings = {**SMALL, "FEEDSITE_RATE_LIMITS": "off"}
    with running_site(tmp_path / "site", env=settings) as site:
        yield site


@pytest.fixture
def call(site):
    """Calls the site with the server key, and insists on success."""
    key = {"Authorization": f"Bearer {site.server_key}"}
    with httpx.Client(base_url=site.url, headers=key, trust_env=False, timeout=30) as client:

        def call(method, path, body=None, account=None):
            acting = {"Feedsite-Account": account} if account else {}
            response = client.request(method, path, json=body, headers=acting)
            assert response.is_success, response.text
            return response.json() if response.content else None

        yield call
