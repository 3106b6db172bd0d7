"""What every benchmark is given."""

import logging
import signal
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from benchmarks.datasets import Dataset
from benchmarks.driver import Driver
from benchmarks.peers import Peers
from benchmarks.site import Site, running_site
from benchmarks.stores import Stores

SETTINGS = {"FEEDSITE_WEB_WORKERS": "1", "FEEDSITE_RATE_LIMITS": "off"}
"""The only settings that differ from the defaults."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    seed: int
    scale: float = 1.0
    peers: Peers = field(default_factory=Peers)
    graphs: Path | None = None
    hold: bool = False
    exit_stack: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def datasets(self) -> list[Dataset]:
        """A small site and a large one, which stay up to the end of the run."""
        sites = ((self.exit_stack.enter_context(self.new_site()), size) for size in (1, 10))
        return [Dataset.build(driver, size=size * self.scale) for driver, size in sites]

    def scaled(self, size: int, *, least: int = 1) -> int:
        return max(least, round(size * self.scale))

    @contextmanager
    def new_site(self, **settings: str) -> Iterator[Driver]:
        """Run an empty site until the block ends. Its random choices ignore earlier sites."""
        with (
            TemporaryDirectory(prefix="feedsite-bench-") as data,
            TemporaryDirectory(prefix="feedsite-bench-files-") as scratch,
            running_site(Path(data), env=SETTINGS | settings) as site,
            closing(Stores(site)) as stores,
        ):
            yield Driver(site, stores, Path(scratch), Random(self.seed))
            if self.hold:
                _hold(site)


def _hold(site: Site) -> None:
    logger.info("Holding %s, with FEEDSITE_DATA=%s.", site.url, site.env["FEEDSITE_DATA"])
    logger.info("Press Ctrl-C, or send SIGTERM, to continue.")
    with suppress(KeyboardInterrupt):
        signal.pause()
