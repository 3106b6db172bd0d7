import pytest

from feedsite.local.stores import open_stores
from tests.deployment.compose import SERVICES, Compose


@pytest.fixture(scope="package")
def compose(tmp_path_factory):
    """Migrated servers on which no role runs yet."""
    folder = tmp_path_factory.mktemp("compose")
    with open_stores(folder, given={}, durable=False) as stores:
        compose = Compose(folder, stores)
        compose.run(*SERVICES["migrate"]["command"])
        yield compose
