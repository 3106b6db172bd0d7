"""The record of what a supervisor has started, so that a later run can stop what is left."""

import os
import signal
import threading
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

STOP_SECONDS = 30

_lock = threading.Lock()


class Entry(msgspec.Struct, frozen=True):
    """The leader of a process group. The start time shows whether its pid has been reused."""

    pid: int
    started_at: float
    stop_signal: int

    def is_running(self) -> bool:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            # Linux derives start times from its boot time, which can vary by a second.
            same = abs(process.create_time() - self.started_at) <= 1
            return same and process.status() != psutil.STATUS_ZOMBIE
        return False

    def stop(self) -> None:
        if not self.is_running():
            return
        with suppress(ProcessLookupError):
            os.kill(self.pid, self.stop_signal)
        deadline = time.monotonic() + STOP_SECONDS
        while self.is_running() and time.monotonic() < deadline:
            time.sleep(0.02)
        kill_group(self.pid)


class PidFile(msgspec.Struct):
    # A copy of a running site's folder has another inode. Its pids belong to the original site.
    folder_inode: int
    entries: dict[str, Entry] = {}
    crashes: dict[str, int] = {}

    @classmethod
    def read(cls, path: Path) -> "PidFile":
        empty = cls(path.parent.stat().st_ino)
        try:
            pidfile = msgspec.json.decode(path.read_bytes(), type=cls)
        except (FileNotFoundError, msgspec.DecodeError):
            return empty
        return pidfile if pidfile.folder_inode == empty.folder_inode else empty

    def write(self, path: Path) -> None:
        draft = path.with_suffix(".new")
        draft.write_bytes(msgspec.json.encode(self))
        draft.replace(path)


def record_start(path: Path, name: str, pid: int, stop_signal: int) -> None:
    # A full disk or a deleted folder must not stop the supervisor.
    with _lock, suppress(OSError, psutil.NoSuchProcess):
        pidfile = PidFile.read(path)
        pidfile.entries[name] = Entry(pid, psutil.Process(pid).create_time(), stop_signal)
        pidfile.write(path)


def record_crash(path: Path, name: str) -> None:
    with _lock, suppress(OSError):
        pidfile = PidFile.read(path)
        pidfile.crashes[name] = pidfile.crashes.get(name, 0) + 1
        pidfile.write(path)


def stop_recorded(path: Path) -> None:
    """Stop the processes in a pid file, in the order in which they were added, and delete it."""
    stopped: set[Entry] = set()
    # A supervisor may restart a program just before it stops, so the file is read again each time.
    while remaining := [e for e in PidFile.read(path).entries.values() if e not in stopped]:
        remaining[0].stop()
        stopped.add(remaining[0])
    path.unlink(missing_ok=True)


def kill_group(leader: int) -> None:
    # macOS refuses with EPERM when only zombies are left.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
