"""The child process. It prints its result.

Its arguments are a content type and the paths of a source, its preview and its cleaned copy. The
last is left out if the source is clean already.
"""

import errno
import resource
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

from core.errors import Invalid
from posts.media import rules
from posts.media.cleaning import MAX_CPU_SECONDS, MAX_MEMORY_BYTES, Cleaned, Refusal, too_costly

_LIMITS = {
    resource.RLIMIT_CPU: MAX_CPU_SECONDS,
    resource.RLIMIT_DATA: MAX_MEMORY_BYTES,
    resource.RLIMIT_CORE: 0,
}


def main(content_type: str, *paths: str) -> None:
    for kind, limit in _LIMITS.items():
        with suppress(ValueError):  # The system's own limit is lower, or it has no such limit.
            resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))
    result: Cleaned | Refusal
    try:
        result = _run(content_type, *map(Path, paths))
    except Invalid as refusal:
        result = Refusal(refusal.code, refusal.detail)
    sys.stdout.buffer.write(msgspec.json.encode(result))


def _run(content_type: str, source: Path, preview: Path, target: Path | None = None) -> Cleaned:
    try:
        # Each kind of file loads only its own decoders.
        if content_type in rules.VIDEO_TYPES:
            from posts.media.cleaning import video

            if target is None:
                return video.describe(source, preview, content_type)
            return video.clean(source, target, preview, content_type)
        if target and content_type not in rules.EXTENSIONS:
            from posts.media.cleaning import converting

            return converting.clean(source, target, preview, content_type)
        from posts.media.cleaning import images

        return images.clean(source, target, preview, content_type)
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
