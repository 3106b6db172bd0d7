"""Running a set of programs under a supervisor for the length of a `with` block."""

import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import msgspec
from django.core.management import CommandError

from feedsite.local.pidfile import PidFile, stop_recorded

CRASHES_BEFORE_GIVING_UP = 3
# Long enough for PostgreSQL to replay a full write-ahead log after a crash.
START_SECONDS = 600


class Program(msgspec.Struct, frozen=True):
    name: str
    command: Sequence[str]
    directory: str | None = None
    stop_signal: int = signal.SIGTERM
    stop_seconds: int = 10
    echo: bool = False  # Whether its output goes to the terminal as well as to its log.


class Plan(msgspec.Struct, frozen=True):
    """All that the supervisor's process is told."""

    programs: Sequence[Program]
    owner_pid: int
    pidfile: str
    logs: str


@dataclass(frozen=True)
class Supervisor:
    process: subprocess.Popen[bytes]
    pidfile: Path
    logs: Path

    def wait_until(self, ready: Callable[[], bool], *, what: str) -> None:
        """Wait for the programs to start, and explain if they cannot."""
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            self.require_alive()
            for name, crashes in PidFile.read(self.pidfile).crashes.items():
                if crashes >= CRASHES_BEFORE_GIVING_UP:
                    log = log_file(self.logs, name)
                    ending = "\n".join(log.read_text(errors="replace").splitlines()[-5:])
                    raise CommandError(f"{name} cannot start. {log} ends:\n{ending}")
            if time.monotonic() > deadline:
                raise CommandError(f"{what} did not become ready. See the logs in {self.logs}.")
            time.sleep(0.05)

    def require_alive(self) -> None:
        if self.process.poll() is not None:
            raise CommandError(f"A supervisor has died. See the logs in {self.logs}.")


@contextmanager
def supervise(
    name: str, programs: Sequence[Program], *, folder: Path, env: Mapping[str, str]
) -> Iterator[Supervisor]:
    """Keep the programs running until the block ends or this process dies."""
    pidfile, logs = folder / f"{name}.pids", folder / "logs"
    logs.mkdir(mode=0o700, exist_ok=True)
    plan = Plan(programs, owner_pid=os.getpid(), pidfile=str(pidfile), logs=str(logs))
    # In its own session it outlives a kill of our whole group, and then cleans up after us.
    process = subprocess.Popen(
        python_module("feedsite.local.supervisord"),
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=with_project_path(env),
        start_new_session=True,
    )
    try:
        assert process.stdin
        with process.stdin as pipe:
            pipe.write(msgspec.json.encode(plan))
        yield Supervisor(process, pidfile, logs)
    finally:
        process.terminate()
        process.wait()
        stop_recorded(pidfile)


def stop_leftovers(folder: Path) -> None:
    """Stop whatever a killed run on this folder has left running."""
    for pidfile in sorted(folder.glob("*.pids")):
        stop_recorded(pidfile)


def log_file(logs: Path, name: str) -> Path:
    return logs / f"{name}.log"


def python_module(module: str, *arguments: str) -> list[str]:
    """A command that runs one of our modules, whatever packages the current folder holds."""
    return [sys.executable, "-P", "-m", module, *arguments]


def with_project_path(env: Mapping[str, str]) -> dict[str, str]:
    """An environment in which a child imports this same copy of the project, installed or not."""
    paths = [str(Path(__file__).parents[2]), env.get("PYTHONPATH", "")]
    return {**env, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
