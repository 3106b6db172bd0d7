"""HTTP load, from wrk."""

import logging
import shlex
import subprocess
from collections.abc import Iterable
from pathlib import Path
from tempfile import NamedTemporaryFile

import msgspec

from benchmarks.checks import expect
from benchmarks.client import authorization
from benchmarks.driver import Driver

SCRIPT = Path(__file__).with_suffix(".lua")

logger = logging.getLogger(__name__)


class Load(msgspec.Struct, frozen=True):
    requests: int
    failures: int
    seconds: float
    p50_ms: float
    p99_ms: float

    @property
    def per_second(self) -> float:
        return self.requests / self.seconds


class Wrk:
    """Makes calls chosen at random from a list, each with its account's user token."""

    def __init__(
        self, driver: Driver, method: str, calls: Iterable[tuple[str, str]], body: object = None
    ) -> None:
        self._driver = driver
        self._body = [] if body is None else [msgspec.json.encode(body).decode()]
        with NamedTemporaryFile("w", dir=driver.scratch, prefix="requests-", delete=False) as lines:
            for path, account in calls:
                lines.write(f"{method} {path} {authorization(driver.site, account)}\n")
        self._requests = lines.name

    @classmethod
    def getting(cls, driver: Driver, path: str, *, viewers: Iterable[str]) -> "Wrk":
        return cls(driver, "GET", ((path, viewer) for viewer in viewers))

    def run(self, *, seconds: int, connections: int) -> Load:
        seed = self._driver.random.getrandbits(31)
        command = [
            *("wrk", "--threads=1", f"--connections={connections}", f"--duration={seconds}s"),
            *(f"--script={SCRIPT}", self._driver.site.url, "--", str(seed), self._requests),
            *self._body,
        ]
        logger.info("%s", shlex.join(command))
        load = msgspec.json.decode(subprocess.check_output(command).splitlines()[-1], type=Load)
        expect(load.requests, "No request was answered.")
        expect(not load.failures, f"{load.failures:,} of {load.requests:,} requests failed.")
        return load
