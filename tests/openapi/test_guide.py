import pytest

from benchmarks.site import running_site
from tests.deployment import docs
from tests.ops.helpers import SMALL


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site"), env=SMALL) as site:
        yield site


@pytest.mark.slow
def test_the_recipes_print_what_they_show(site, tmp_path):
    blocks = docs.blocks("docs/recipes.md")
    assert {kind for kind, _ in blocks} == {"sh", "text"}
    commands, shown = ("".join(text for k, text in blocks if k == kind) for kind in ("sh", "text"))

    done = docs.shell(commands, folder=tmp_path, env=docs.terminal_env(site) | {"FEED": site.url})

    assert done.stdout == shown
