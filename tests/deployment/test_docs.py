"""The shell blocks of the docs that no other test runs."""

import json
import re
import stat
from pathlib import Path

import pytest
from PIL import Image

from benchmarks.site import running_site
from feedsite.local.stores import open_stores
from tests.deployment import docs
from tests.deployment.compose import SERVICES, Compose
from tests.ops.helpers import SMALL
from tests.remote import Remote

slow = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("checkout") / ".feedsite", env=SMALL) as site:
        Remote(site).account("asha")
        yield site


@pytest.fixture
def run(site):
    """Run commands in the folder where `up` was started, and return what they print."""

    def run(commands):
        commands = commands.replace("localhost:8000", site.url).replace(".venv/bin/", "")
        folder = Path(site.env["FEEDSITE_DATA"]).parent
        return docs.shell(commands, folder=folder, env=docs.terminal_env(site)).stdout

    return run


@slow
def test_the_readme_gives_a_first_feed(site, run):
    program = docs.block("README.md", "import Feedsite").replace("http://localhost:8000", site.url)
    Path(site.env["FEEDSITE_DATA"]).with_name("first.py").write_text(program)

    printed, page = run(docs.block("README.md", "first.py")).splitlines()

    assert printed == "Asha Hello"
    assert [item["content"] for item in json.loads(page)["items"]] == ["Hello"]


@slow
def test_a_picture_is_published(site, run):
    Image.new("RGB", (8, 6)).save(Path(site.env["FEEDSITE_DATA"]).with_name("cat.jpg"))
    setup, rest = docs.block("docs/media.md", "cat.jpg").split("\n\n")
    ask, publish = re.split(r"^#.*\n", rest, flags=re.MULTILINE)

    answer = json.loads(run(f"{setup}\n{ask}"))
    publish = publish.replace("ID", answer["media_id"]).replace(
        "'URL", f"'{answer['upload']['url']}"
    )
    post = json.loads(run(f"{setup}\n{publish}"))["post_id"]

    [picture] = Remote(site, "asha").get(f"/v1/posts/{post}")["media"]
    assert (picture["width"], picture["alt"]) == (8, "A cat")


@slow
def test_other_commands_work_beside_up(site, run):
    token = run(docs.block("docs/operations.md", "feedsite dbshell")).strip()

    page = Remote(site).call("GET", "/v1/me/feed", headers={"Authorization": f"Bearer {token}"})
    assert page.status_code == 200
    assert run("feedsite clear_redis") == "Emptied the Redis at REDIS_URL.\n"


@slow
def test_an_export_is_imported_on_an_empty_site(run, tmp_path):
    lines = docs.block("docs/import.md", "feedsite export DIR").replace("DIR", f"{tmp_path}/export")
    export, load = lines.splitlines()

    run(export)
    with open_stores(tmp_path, given={}, durable=False) as stores:
        empty = Compose(tmp_path, stores)
        empty.run("migrate")
        docs.shell(load, folder=tmp_path, env=empty.env)

        assert empty.run("token", "asha").count(".") == 2


def test_the_secrets_that_compose_asks_for_are_made(tmp_path):
    making, _ = docs.block("docs/deployment.md", "openssl rand").split("docker compose", 1)

    docs.shell(making, folder=tmp_path, env={"PATH": "/usr/bin:/bin"})

    made = dict(line.split("=") for line in (tmp_path / ".env").read_text().splitlines())
    assert made.keys() == {*re.findall(r"\$\{(\w+):\?", str(SERVICES))}
    assert len({*made.values()}) == len(made)
    assert stat.S_IMODE((tmp_path / ".env").stat().st_mode) == 0o600
