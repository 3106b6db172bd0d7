"""The child process. It takes a content type, a source and a target, and prints its result."""

import errno
import resource
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from core.errors import Invalid
from posts.media import rules
from posts.media.cleaning import MAX_CPU_SECONDS, MAX_MEMORY_BYTES, FileInfo, Refusal, too_costly

_LIMITS = {
    resource.RLIMIT_CPU: MAX_CPU_SECONDS,
    resource.RLIMIT_DATA: MAX_MEMORY_BYTES,
    resource.RLIMIT_CORE: 0,
}


def main(content_type: str, source: str, target: str) -> None:
    for kind, limit in _LIMITS.items():
        with suppress(ValueError):  # The system's own limit is lower, or it has no such limit.
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))
    result: FileInfo | Refusal
    try:
        result = FileInfo(content_type, *_clean(content_type, Path(source), Path(target)))
    except Invalid as refusal:
        result = Refusal(refusal.code, refusal.detail)
    sys.stdout.buffer.write(msgspec.json.encode(result))


def _clean(content_type: str, source: Path, target: Path) -> tuple[int, int]:
    try:
        if content_type == rules.MP4:
            from posts.media.cleaning import video

            return video.clean(source, target)
        from posts.media.cleaning import images

        return images.clean(source, target, content_type)
    except (Invalid, ImportError):
        raise
    except MemoryError:
        raise too_costly() from None
    except Exception as error:
        if getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT):
            raise
        # Decoders report bad input with errors of nearly every class.
        raise rules.corrupt() from error


main(*sys.argv[1:])
