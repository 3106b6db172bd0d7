"""A site started in the folder of another project, with the scorer of docs/ranking.md."""

import subprocess

import pytest

from benchmarks.site import site_env
from benchmarks.waiting import wait_for
from feedsite.local.data_folder import read_env
from feedsite.server.ports import LOOPBACK, free_port
from tests.deployment import docs
from tests.deployment.compose import Role
from tests.ops.helpers import SMALL
from tests.ops.test_install import PYPROJECT

PACKAGES = {*PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]} - {"feedsite"}


@pytest.fixture
def folder(tmp_path):
    for package in PACKAGES:
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text("raise SystemExit('The wrong package.')")
    (tmp_path / "__init__.py").touch()
    (tmp_path / "my_scorers.py").write_text(docs.block("docs/ranking.md", "class VideoFirst"))
    return tmp_path


def test_the_current_folder_hides_no_library(folder):
    (folder / "redis.py").write_text("raise SystemExit('The wrong module.')")

    docs.shell("feedsite check", folder=folder, env=site_env(folder / "data"))


@pytest.mark.slow
def test_its_scorer_ranks_a_delivered_post(folder):
    port, log = free_port(), folder / "up.log"
    env = site_env(folder / "data", SMALL | {"FEEDSITE_SCORER": "my_scorers.VideoFirst"})
    # The folder comes first, as it does before an installed project.
    env["PYTHONPATH"] = f".:{env['PYTHONPATH']}"
    command = [docs.PROGRAMS / "feedsite", "up", f"--port={port}"]

    with (
        log.open("w") as output,
        subprocess.Popen(command, cwd=folder, env=env, stdout=output, stderr=output) as up,
    ):
        try:
            ready = f"ready at http://{LOOPBACK}"
            wait_for(lambda: ready in log.read_text() or up.poll() is not None, seconds=120)
            assert up.poll() is None, log.read_text()
            web = Role(up, log, port, read_env(folder / "data")["FEEDSITE_SERVER_KEY"])
            for account in "asha", "ben":
                web.ok("PUT", f"/v1/accounts/{account}")
            web.ok("PUT", "/v1/me/following/asha", account="ben")
            web.feed("ben")
            for _ in range(2):
                web.publish("asha")
            wait_for(lambda: len(web.feed("ben")["items"]) == 2)
            wait_for(lambda: web.feed("ben", order="ranked")["ranked"])
        finally:
            up.terminate()

    assert "The wrong" not in log.read_text()
