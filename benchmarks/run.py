"""What every benchmark is given."""

import logging
import signal
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager, suppress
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

SETTINGS = {
    "FEEDSITE_WEB_WORKERS": "1",
    "FEEDSITE_RATE_LIMITS": "off",
    "FEEDSITE_AUTO_TRAIN": "off",
}
"""The only settings that differ from the defaults."""

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Run:
    seed: int
    scale: float = 1.0
    peers: Peers = field(default_factory=Peers)
    graphs: Path | None = None
    baseline: Path | None = None
    """Another checkout. It runs on this Python, so `PYTHONPATH` must add what else it needs."""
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
    def both_sites(self, **settings: str) -> Iterator[list[Driver]]:
        """Run an empty site of this checkout, and then one of the baseline if there is one."""
        with ExitStack() as sites:
            yield [
                sites.enter_context(self._site_of(checkout, settings))
                for checkout in ([None, self.baseline] if self.baseline else [None])
            ]

    def new_site(self, **settings: str) -> AbstractContextManager[Driver]:
        """Run an empty site until the block ends. Its random choices ignore earlier sites."""
        return self._site_of(None, settings)

    @contextmanager
    def _site_of(self, checkout: Path | None, settings: dict[str, str]) -> Iterator[Driver]:
        # A small run checks answers, often beside other work, so a slow moment must not fail it.
        unjudged = {"FEEDSITE_RANKING_LIMIT_MS": "4000"} if self.scale < 1 else {}
        with (
            TemporaryDirectory(prefix="feedsite-bench-") as data,
            TemporaryDirectory(prefix="feedsite-bench-files-") as scratch,
            running_site(Path(data), env=SETTINGS | unjudged | settings, checkout=checkout) as site,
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
