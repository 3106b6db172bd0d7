"""Running a module of this project in a process that ends with its parent."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Sequence
from pathlib import Path


def start(module: str, *arguments: str, pass_fds: Sequence[int] = ()) -> subprocess.Popen[bytes]:
    # The project comes first, because the current folder may have its own `core` package.
    paths = [str(Path(__file__).parents[1]), *filter(None, sys.path)]
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module, *arguments],
        pass_fds=pass_fds,
        env={**os.environ, "PYTHONPATH": os.pathsep.join(paths)},
    )


def exit_with_parent() -> None:
    """Call this first in the child."""
    threading.Thread(target=_watch, args=[os.getppid()], daemon=True).start()


def _watch(parent: int) -> None:
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(0)
