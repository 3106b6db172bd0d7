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
    """The input of the supervisor's process."""

    programs: Sequence[Program]
    parent_pid: int
    pidfile: str


@dataclass(frozen=True)
class Supervisor:
    process: subprocess.Popen[bytes]
    pidfile: Path
    logs: Path

    def wait_until(self, ready: Callable[[], bool], *, what: str) -> None:
        """Wait for the programs to start, or raise an error that says why they cannot."""
        deadline = time.monotonic() + START_SECONDS
        while not ready():
            self.require_alive()
            for name, crashes in PidFile.read(self.pidfile).crashes.items():
                if crashes >= CRASHES_BEFORE_GIVING_UP:
                    log = log_file(self.pidfile, name)
                    lines = log.read_text(errors="replace").splitlines() if log.exists() else []
                    ending = "\n".join(lines[-5:])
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
    plan = Plan(programs, parent_pid=os.getpid(), pidfile=str(pidfile))
    # In its own session, it survives a kill of our process group and can stop the programs.
    process = subprocess.Popen(
        python_module("feedsite.local.supervisor_process"),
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


def log_file(pidfile: Path, name: str) -> Path:
    return pidfile.with_name("logs") / f"{name}.log"


def python_module(module: str, *arguments: str) -> list[str]:
    """Return a command that runs one of our modules and ignores the current folder's packages."""
    return [sys.executable, "-P", "-m", module, *arguments]


def with_project_path(env: Mapping[str, str]) -> dict[str, str]:
    """Return an environment in which a child process imports this same copy of the project."""
    paths = [str(Path(__file__).parents[2]), env.get("PYTHONPATH", "")]
    return {**env, "PYTHONPATH": os.pathsep.join(filter(None, paths))}
