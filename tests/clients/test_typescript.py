"""The TypeScript client in Node, against a real site. Its own tests are in its folder."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from benchmarks.site import running_site
from tests.media import samples
from tests.ops.helpers import SMALL

CLIENT = Path(__file__).parents[2] / "clients" / "typescript"
TOOLS = CLIENT / "node_modules"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site"), env=SMALL) as site:
        yield site


@pytest.fixture
def run(site, tmp_path):
    (tmp_path / "sample.png").write_bytes(samples.png())
    env = site.env | {"SITE_URL": site.url, "SAMPLE_PNG": str(tmp_path / "sample.png")}
    # Debian 12 has Node 18, in which `crypto` is a global only with this flag.
    if subprocess.check_output(["node", "--version"]).startswith(b"v18."):
        env["NODE_OPTIONS"] = "--experimental-global-webcrypto"

    def run(*command):
        done = subprocess.run(
            command, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=300
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    return run


@pytest.mark.slow
@pytest.mark.parametrize("path", sorted(CLIENT.glob("test/*.test.js")), ids=lambda path: path.name)
def test_the_clients_own_tests_pass(run, path):
    run("node", "--test", path)


@pytest.mark.slow
def test_the_readme_compiles_and_runs_in_an_empty_project(site, run, tmp_path, tmp_path_factory):
    copy = tmp_path_factory.mktemp("checkout") / "typescript"
    shutil.copytree(CLIENT, copy, ignore=shutil.ignore_patterns("node_modules"))
    (tmp_path / "package.json").write_text(json.dumps({"type": "module"}))
    run("npm", "install", "--offline", "--no-audit", copy)
    examples = re.findall(r"```ts\n(.*?)```", (CLIENT / "README.md").read_text(), re.DOTALL)
    (tmp_path / "main.ts").write_text("".join(examples).replace("http://localhost:8000", site.url))
    (tmp_path / "cat.jpg").write_bytes(samples.encode(samples.picture(), "JPEG"))

    # With no DOM types, as in a backend's project.
    run(
        *(TOOLS / ".bin" / "tsc", "main.ts", "--strict", "--module", "nodenext", "--lib", "es2022"),
        *("--typeRoots", TOOLS / "@types", "--types", "node"),
    )

    printed = run("node", "main.js").splitlines()
    assert printed[:2] == ["Asha: Hello", "Ben"]
    assert printed[-2:] == ["Look", "account_not_found"]


def test_the_lock_file_names_no_registry():
    packages = json.loads((CLIENT / "package-lock.json").read_text())["packages"]
    assert packages
    assert not any("resolved" in package for package in packages.values())
