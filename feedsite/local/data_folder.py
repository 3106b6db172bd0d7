"""The folder in which `feedsite up` keeps its servers, secrets and logs."""

import fcntl
import os
import secrets
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError


@contextmanager
def lock(folder: Path) -> Iterator[None]:
    """Create the folder and lock it. The lock is released even if this process is killed."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        file = (folder / "lock").open("a")
    except OSError as error:
        raise CommandError(f"Cannot use {folder} as FEEDSITE_DATA: {error.strerror}.") from None
    with file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise CommandError(
                f"`feedsite up` is already running on {folder}. "
                "Stop it, or set FEEDSITE_DATA to another folder."
            ) from None
        yield


def new_secret() -> str:
    """Return 256 random bits that need no quoting in a URL, a shell or a configuration file."""
    return secrets.token_hex(32)


def read_env(folder: Path) -> dict[str, str]:
    pairs = (line.partition("=") for line in _env_lines(folder) if not line.startswith("#"))
    return {name: value for name, equals, value in pairs if equals}


def update_env(folder: Path, values: Mapping[str, str]) -> None:
    """Set these names in the env file, and keep whatever else the operator has put there."""
    kept = [line for line in _env_lines(folder) if line.partition("=")[0] not in values]
    lines = kept + [f"{name}={value}" for name, value in values.items()]
    write_private(folder / "env", "".join(f"{line}\n" for line in lines))


def write_private(path: Path, text: str) -> None:
    """Replace a file atomically and durably. Only its owner can read the new file."""
    draft = path.with_name(f"{path.name}.new")
    with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(text)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)


def _env_lines(folder: Path) -> list[str]:
    path = folder / "env"
    return path.read_text().splitlines() if path.exists() else []
