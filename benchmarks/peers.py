"""Other feed systems, timed by scripts that print their figures as a last line of JSON."""

import json
import logging
import os
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from benchmarks.figures import Rival

CONNECTIONS = 16
"""For pages, from feedsite and from a peer."""

logger = logging.getLogger(__name__)


class Peers:
    """Runs each `NAME.sh` of a folder at most once. Call it only while no site is running."""

    def __init__(self, folder: Path | None = None) -> None:
        self._folder = folder
        self._results: dict[str, dict[str, float]] = {}

    def rival(self, name: str, figure: str) -> Rival:
        if self._folder is None:
            return Rival(name, None)
        if name not in self._results:
            self._results[name] = _run(self._folder / f"{name}.sh")
        return Rival(name, self._results[name][figure], is_peer=True)


def _run(script: Path) -> dict[str, float]:
    logger.info("Running %s", script.name)
    env = os.environ | _this_python() | {"CONNECTIONS": str(CONNECTIONS)}
    env.pop("DJANGO_SETTINGS_MODULE", None)  # Importing feedsite sets it, and Celery acts on it.
    with subprocess.Popen([script], env=env, stdout=subprocess.PIPE) as process:
        try:
            output, _ = process.communicate()
        finally:
            process.terminate()  # subprocess.run would kill it, and leave its servers running.
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, script)
    figures: dict[str, float] = json.loads(output.splitlines()[-1])
    return figures


def _this_python() -> dict[str, str]:
    """Make a script use this build of Python, since builds differ in speed by up to a fifth."""
    # The scripts reuse the environments in their cache, whichever build made them.
    build = zlib.crc32(f"{sys.base_prefix} {sys.version}".encode())
    return {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PEERS_CACHE": f"{tempfile.gettempdir()}/feedsite-peers-{os.getuid()}-{build:08x}",
    }
