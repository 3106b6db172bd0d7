import pytest

from tests.deployment import docs


@pytest.mark.slow
def test_the_guides_commands_print_what_it_shows(site, tmp_path):
    blocks = docs.blocks("docs/integration.md")
    assert {kind for kind, _ in blocks} == {"sh", "text"}
    commands, shown = ("".join(text for k, text in blocks if k == kind) for kind in ("sh", "text"))

    done = docs.shell(commands, folder=tmp_path, env=docs.terminal_env(site) | {"FEED": site.url})

    assert done.stdout == shown
