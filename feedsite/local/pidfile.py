"""The record of what a supervisor has started, by which a later run stops what outlived it."""

import os
import signal
import time
from contextlib import suppress
from pathlib import Path

import msgspec
import psutil

STOP_SECONDS = 30


class Entry(msgspec.Struct, frozen=True):
    """The leader of a process group. Its start time tells it from a later holder of its pid."""

    pid: int
    started_at: float
    stop_signal: int

    def is_running(self) -> bool:
        try:
            process = psutil.Process(self.pid)
            # Linux derives start times from its boot time, which wobbles by a second.
            same = abs(process.create_time() - self.started_at) <= 1
            return same and process.status() != psutil.STATUS_ZOMBIE
        except psutil.Error:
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
    # A copy of a live data folder names processes that belong to the original.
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


def stop_recorded(path: Path) -> None:
    """Stop each process in a pidfile that still runs, in the order recorded, and drop the pidfile."""
    stopped: set[Entry] = set()
    # A supervisor may restart a program just before it stops, so look again.
    while remaining := [e for e in PidFile.read(path).entries.values() if e not in stopped]:
        remaining[0].stop()
        stopped.add(remaining[0])
    path.unlink(missing_ok=True)


def kill_group(leader: int) -> None:
    # macOS refuses with EPERM when only zombies are left.
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(leader, signal.SIGKILL)
