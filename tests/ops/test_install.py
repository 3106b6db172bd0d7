"""The install scripts, and a site run by someone other than root."""

import os
import pwd
import re
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

import psutil
import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from benchmarks.site import site_env
from feedsite.server.ports import free_port
from tests.ops.helpers import SMALL, survivors

PROJECT = Path(__file__).parents[2]
PYPROJECT = tomllib.loads((PROJECT / "pyproject.toml").read_text())


@pytest.fixture
def install_tool(tmp_path):
    """Ask install-system for a missing tool, on a PATH whose apt-get and sudo are fakes."""

    def fake(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    def run(*, uid, sudo):
        fake("id", f"echo {uid}")
        fake("sudo", 'shift; exec "$@"' if sudo else "exit 1")
        fake("apt-get", f'case "$*" in install*some-tool) cp "$0" "{tmp_path}/some-tool";; esac')
        return subprocess.run(
            [PROJECT / "scripts/install-system", "some-tool"],
            env={"PATH": f"{tmp_path}:{os.environ['PATH']}", "PYTHON": sys.executable},
            capture_output=True,
            text=True,
        )

    return run


@pytest.mark.parametrize(("uid", "sudo"), [(0, False), (1000, True)])
def test_a_missing_package_is_installed_when_that_is_allowed(install_tool, tmp_path, uid, sudo):
    assert install_tool(uid=uid, sudo=sudo).returncode == 0
    assert (tmp_path / "some-tool").exists()


def test_otherwise_the_command_for_each_system_is_printed(install_tool, tmp_path):
    done = install_tool(uid=1000, sudo=False)

    assert done.returncode == 1
    assert re.findall(r"(\S+) install some-tool\n", done.stderr) == ["apt-get", "dnf", "brew"]
    assert not (tmp_path / "some-tool").exists()


@pytest.mark.parametrize(("tool", "is_missing"), [("initdb", True), ("postgres", False)])
def test_postgresqls_client_tools_are_not_mistaken_for_a_server(tmp_path, tool, is_missing):
    script = (PROJECT / "scripts/install-system").read_text()
    copy = tmp_path / "scripts/install-system"
    copy.parent.mkdir()
    copy.write_text(re.sub(r" /(usr|opt)/", r" nowhere/\1/", script))  # Hide this machine's server.
    (tmp_path / "dirname").symlink_to(shutil.which("dirname"))
    (tmp_path / "cat").symlink_to(shutil.which("cat"))
    (tmp_path / tool).touch(0o755)

    done = subprocess.run(["/bin/sh", copy], env={"PATH": tmp_path}, capture_output=True, text=True)

    assert "brew install" in done.stderr
    assert ("postgresql@" in done.stderr) == is_missing


@pytest.mark.parametrize(
    ("minor", "is_accepted"), [(10, False), (11, True), (14, True), (15, False)]
)
def test_the_supported_pythons_are_accepted(tmp_path, minor, is_accepted):
    python = tmp_path / "python"
    pretend = f"import ensurepip, sys; sys.version_info = (3, {minor}, 1)"
    python.write_text(f'#!/bin/sh\nexec "{sys.executable}" -c "{pretend}; $2"\n')
    python.chmod(0o755)

    done = subprocess.run([PROJECT / "scripts/find-python"], env={"PYTHON": python})

    assert (done.returncode == 0) == is_accepted


@pytest.mark.parametrize(
    ("file", "extras"), [("requirements.txt", []), ("requirements-dev.txt", ["dev"])]
)
def test_the_pins_are_portable_and_satisfy_pyproject(file, extras):
    lines = (PROJECT / file).read_text().splitlines()
    pins = [Requirement(line) for line in lines if not line.startswith("#")]
    project = PYPROJECT["project"]
    wanted = project["dependencies"] + [
        line for extra in extras for line in project["optional-dependencies"][extra]
    ]

    assert not [pin for pin in pins if pin.url]
    for need in map(Requirement, wanted):
        name = canonicalize_name(need.name)
        versions = [str(pin.specifier).removeprefix("==") for pin in pins if pin.name == name]
        assert versions, f"{name} is not pinned: run `make lock`"
        assert all(version in need.specifier for version in versions)


@pytest.mark.slow
@pytest.mark.skipif(os.geteuid() != 0, reason="every other test already runs as an ordinary user")
def test_an_ordinary_user_can_run_a_site():
    user = pwd.getpwnam("nobody")
    as_user = {"user": user.pw_uid, "group": user.pw_gid, "extra_groups": []}
    with tempfile.TemporaryDirectory() as name:
        home = Path(name)
        os.chown(home, user.pw_uid, user.pw_gid)
        python, python_env = copy_installation(home)
        env = site_env(home / "data", SMALL) | python_env
        command = [python, "-m", "feedsite", "up", f"--port={free_port()}"]

        with subprocess.Popen(command, cwd=home, env=env, stdout=subprocess.PIPE, **as_user) as up:
            first_line = up.stdout.readline()
            started = psutil.Process(up.pid).children(recursive=True)
            owners = {process.uids().effective for process in started}
            up.terminate()

        assert b"is ready at" in first_line
        assert owners == {user.pw_uid}
        assert up.returncode == 0
        assert not survivors(started)


def copy_installation(home):
    """Our interpreter, packages and checkout may all be in folders that only root can enter."""
    prefix, packages = Path(sys.base_prefix), home / "packages"
    if not prefix.is_relative_to("/usr"):
        unneeded = shutil.ignore_patterns("site-packages", "test", "*.a")
        prefix = shutil.copytree(prefix, home / "python", symlinks=True, ignore=unneeded)
    shutil.copytree(sysconfig.get_path("platlib"), packages)
    for package in PYPROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]["packages"]:
        shutil.copytree(PROJECT / package, packages / package)
    env = {"HOME": str(home), "PYTHONPATH": str(packages), "LD_LIBRARY_PATH": str(prefix / "lib")}
    return prefix / f"bin/python3.{sys.version_info.minor}", env
