"""A wheel in an environment of its own, with links to the packages in requirements.txt only."""

import re
import subprocess
import sys
import venv
import zipfile
from importlib.metadata import distributions

import httpx
import psycopg
import pytest

from benchmarks.site import site_env
from benchmarks.waiting import wait_for
from feedsite.local.data_folder import read_env
from feedsite.server.ports import free_port
from posts.actions import DELIVER_POST
from tests.deployment.compose import ROOT
from tests.ops.helpers import SMALL

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("dist")
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", f"--directory={folder}"]
    subprocess.run(build, cwd=ROOT, check=True)
    [wheel] = folder.iterdir()
    return wheel


@pytest.fixture(scope="module")
def command(wheel, tmp_path_factory):
    home = tmp_path_factory.mktemp("venv")
    venv.create(home)
    pip = [sys.executable, "-m", "pip", f"--python={home}/bin/python"]
    subprocess.run([*pip, "install", "--no-index", "--no-deps", wheel], check=True)
    [packages] = home.glob("lib/*/site-packages")
    pinned = re.findall(r"^([\w.-]+)==", (ROOT / "requirements.txt").read_text(), re.MULTILINE)
    tops = {
        file.parts[0]: found.locate_file(file.parts[0])
        for name in pinned
        for found in distributions(name=name)
        for file in found.files
    }
    for top in tops.keys() - {"..", "__pycache__"}:
        (packages / top).symlink_to(tops[top])
    return home / "bin/feedsite"


@pytest.fixture
def env(tmp_path):
    env = site_env(tmp_path, SMALL | {"FEEDSITE_PULL_ABOVE": "300"})
    return {name: env[name] for name in env.keys() - {"PYTHONPATH", "FEEDSITE_DATA"}}


def test_it_holds_every_file_of_every_app(wheel):
    apps = {models.parts[-2] for models in ROOT.glob("*/models.py")} | {"feedsite"}
    files = {path for app in apps for path in (ROOT / app).rglob("*.*") if path.suffix != ".pyc"}

    assert files <= {ROOT / name for name in zipfile.ZipFile(wheel).namelist()}


def test_it_holds_the_typescript_clients_javascript_for_the_demo(wheel):
    dist = ROOT / "clients/typescript/dist"
    packed = zipfile.Path(wheel, "feedsite/demo/typescript_client/")
    files = {file.relative_to(dist): file.read_text() for file in dist.rglob("*.js")}

    assert files
    assert {name: (packed / str(name)).read_text() for name in files} == files


def test_help_lists_the_products_commands_first(command, env):
    usage = subprocess.check_output([command, "--help"], env=env, text=True)
    own, _, borrowed = usage.partition("From Django")

    assert re.findall(r"^  (\w+)  ", own, re.MULTILINE)[:4] == ["up", "web", "worker", "scheduler"]
    assert "\n  import " in own
    assert "dbshell" in borrowed


def test_it_runs_the_demo_in_an_empty_folder(command, env, tmp_path, tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("log") / "up.log"
    with log.open("w") as output:
        up = [command, "up", "--demo", f"--port={port}"]
        process = subprocess.Popen(up, cwd=tmp_path, env=env, stdout=output, stderr=output)
    try:
        wait_for(lambda: "Bearer" in log.read_text() or process.poll() is not None, seconds=180)
        assert process.poll() is None, log.read_text()
        [bearer] = re.findall(r"Bearer [^']+", log.read_text())
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", trust_env=False) as site:
            site.headers["Authorization"] = bearer
            page = site.get("/v1/me/feed").json()
            site.post("/v1/me/feed", json={"content": "Hello"}).raise_for_status()
            with psycopg.connect(read_env(tmp_path / ".feedsite")["DATABASE_URL"]) as database:
                undelivered = f"SELECT FROM core_job WHERE kind = '{DELIVER_POST}'"
                wait_for(lambda: not database.execute(undelivered).rowcount)
            paths = ["/", "/admin/login/", "/static/moderation/console.css", "/openapi.json"]
            paths += ["/demo/screens/home.js", "/demo/feedsite/generated/operations.js"]
            statuses = {site.get(path).status_code for path in paths}
    finally:
        process.terminate()

    assert process.wait(120) == 0
    assert not re.search("ERROR|CRITICAL", log.read_text()), log.read_text()
    assert (len(page["items"]), page["ranked"], statuses) == (20, True, {200})
    assert list(tmp_path.iterdir()) == [tmp_path / ".feedsite"]
