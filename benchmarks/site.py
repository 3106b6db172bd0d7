"""A real `feedsite up` on a free port, for benchmarks and end-to-end tests."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.request import urlopen

from benchmarks.waiting import wait_for
from feedsite.local.data_folder import read_env
from feedsite.local.supervision import python_module, with_project_path
from feedsite.server.ports import LOOPBACK, free_port

START_SECONDS = 300
STOP_SECONDS = 120


@dataclass(frozen=True)
class Site:
    url: str
    env: dict[str, str]  # The whole environment of a command against this site, with its secrets.
    process: subprocess.Popen[bytes]  # `feedsite up`, the leader of its own process group.
    log: Path
    checkout: Path | None = None  # Its code, if that is not this checkout.

    @property
    def server_key(self) -> str:
        return self.env["FEEDSITE_SERVER_KEY"]

    def output(self) -> str:
        """All that `up` has printed so far."""
        return self.log.read_text()

    def run(self, *arguments: str | Path, check: bool = True) -> subprocess.CompletedProcess[str]:
        """Run `feedsite ARGUMENTS` against this site."""
        done = run_feedsite(*arguments, env=self.env, cwd=self.checkout)
        if check and done.returncode:
            raise RuntimeError(f"feedsite {arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return done


@contextmanager
def running_site(
    data_dir: Path, *flags: str, env: Mapping[str, str] | None = None, checkout: Path | None = None
) -> Iterator[Site]:
    """Run `feedsite up FLAGS` on that data folder, from when it is ready until the block ends."""
    port = free_port()
    url = f"http://{LOOPBACK}:{port}"
    full_env = site_env(data_dir, env)
    if checkout:
        full_env["PYTHONPATH"] = os.pathsep.join([str(checkout), full_env["PYTHONPATH"]])
    with tempfile.NamedTemporaryFile("ab", prefix="feedsite-up-", suffix=".log") as output:
        log = Path(output.name)
        process = subprocess.Popen(
            python_module("feedsite", "up", f"--port={port}", *flags),
            env=full_env,
            cwd=checkout,  # Celery imports from the current folder first.
            stdout=output,
            stderr=output,
            process_group=0,
        )
        try:
            deadline = time.monotonic() + START_SECONDS
            while f"ready at {url}" not in log.read_text():
                if process.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"feedsite up did not start:\n{log.read_text()}")
                time.sleep(0.05)
            yield Site(url, read_env(data_dir) | full_env, process, log, checkout)
        finally:
            process.terminate()
            process.wait(STOP_SECONDS)


@contextmanager
def default_web(site: Site) -> Iterator[Site]:
    """Serve the site on another port too, with as many web processes as it has by default."""
    port = free_port()
    url = f"http://{LOOPBACK}:{port}"
    env = {name: value for name, value in site.env.items() if name != "FEEDSITE_WEB_WORKERS"}
    command = python_module("feedsite", "web", f"--port={port}")
    with (
        site.log.open("ab") as log,
        subprocess.Popen(command, env=env, cwd=site.checkout, stdout=log, stderr=log) as web,
    ):
        try:
            wait_for(lambda: urlopen(f"{url}/readyz").read(), "No web role.", despite=(OSError,))
            yield replace(site, url=url)
        finally:
            web.terminate()


def run_feedsite(
    *arguments: str | Path, env: Mapping[str, str], cwd: Path | None = None
) -> subprocess.CompletedProcess[str]:
    command = python_module("feedsite", *map(str, arguments))
    return subprocess.run(command, env=env, cwd=cwd, capture_output=True, text=True)


def site_env(data_dir: Path, settings: Mapping[str, str] | None = None) -> dict[str, str]:
    """This process's environment, with these settings in place of any that it has."""
    inherited = {name: value for name, value in os.environ.items() if not is_site_setting(name)}
    return with_project_path({**inherited, "FEEDSITE_DATA": str(data_dir), **(settings or {})})


def is_site_setting(name: str) -> bool:
    return name in {"DATABASE_URL", "REDIS_URL"} or name.startswith(("FEEDSITE_", "CELERY_"))
