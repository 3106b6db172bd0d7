"""Checking a file's bytes, copying it without its metadata, and making its preview.

That happens in a child process with limited memory and time and none of the site's settings. So a
file that crashes a decoder or exhausts its memory fails only its own request, and web processes
never load Pillow or FFmpeg.
"""

import os
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import msgspec
from msgspec import Struct

from core.errors import Invalid
from posts.media import rules

MAX_CPU_SECONDS = 20
MAX_MEMORY_BYTES = 2 * 2**30
_MAX_WAIT_SECONDS = 3 * MAX_CPU_SECONDS
MAX_AT_ONCE = 2
"""How many child processes each web process runs at a time."""

_slots = threading.Semaphore(MAX_AT_ONCE)


class Cleaned(Struct, tag=True):
    """A cleaned file's type, the size at which it is displayed, and its BlurHash."""

    content_type: str
    width: int
    height: int
    placeholder: str


class Refusal(Struct, tag=True):
    code: str
    detail: str


def clean(source: Path, target: Path, preview: Path) -> Cleaned:
    """Write a cleaned copy and its preview.

    Raise Invalid if the file is bad, and OSError if the machine fails.
    """
    content_type = _sniff(source)
    rules.check_size(source.stat().st_size, content_type)
    return _result_of(content_type, source, preview, target)


def make_preview(cleaned: Path, preview: Path) -> str:
    """Write the preview of a cleaned file, and return its placeholder. Raise as `clean` does."""
    return _result_of(_sniff(cleaned), cleaned, preview).placeholder


def _result_of(*arguments: str | Path) -> Cleaned:
    result: Cleaned | Refusal = msgspec.json.decode(_run_child(*arguments), type=Cleaned | Refusal)
    if isinstance(result, Refusal):
        raise Invalid(result.code, result.detail)
    return result


def too_costly() -> Invalid:
    return rules.too_large("The file takes too much time or memory to decode.")


def _sniff(source: Path) -> str:
    with source.open("rb") as file:
        start = file.read(48)
    for content_type, format_ in rules.FORMATS.items():
        if re.match(format_.signature, start, re.DOTALL):
            return content_type
    raise rules.unsupported()


def _run_child(*arguments: str | Path) -> bytes:
    command = [sys.executable, "-P", "-m", __name__, *arguments]
    env = {name: value for name, value in os.environ.items() if name.endswith("LIBRARY_PATH")}
    env["PYTHONPATH"] = os.pathsep.join([str(Path(__file__).parents[3]), *sys.path])
    try:
        with _slots:
            child = subprocess.run(command, env=env, capture_output=True, timeout=_MAX_WAIT_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise TimeoutError("The machine is too busy to check a file.") from error
    if child.returncode == -signal.SIGXCPU:
        raise too_costly()
    if -child.returncode in (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGFPE):
        raise rules.corrupt()
    if child.returncode:
        cause = child.stderr[-2_000:].decode(errors="replace")
        raise ChildProcessError(f"Checking a file ended with status {child.returncode}: {cause}")
    return child.stdout
