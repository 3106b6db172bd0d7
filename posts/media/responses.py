"""The HTTP response for an uploaded file, or for a range of it."""

import os
import re
from collections.abc import Iterator
from typing import IO

from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.cache import get_conditional_response

from core.concurrency import in_thread
from core.errors import Problem
from core.http.clients import BLOCK_BYTES
from core.http.responses import refuse

_ONE_RANGE = re.compile("bytes=([0-9]{0,18})-([0-9]{0,18})")
_HEADERS = {
    "Accept-Ranges": "bytes",
    # A URL never has a second version.
    "ETag": '"1"',
    # Whatever a file holds, it must not run as a page of this origin.
    "Content-Security-Policy": "default-src 'none'; img-src 'self'; media-src 'self'; sandbox",
    "X-Content-Type-Options": "nosniff",
}


class RangeNotSatisfiable(Problem):
    status = 416


class _Part:
    """Some of a file's bytes. The response closes it, even if it is never read."""

    def __init__(self, file: IO[bytes], span: range) -> None:
        self._file, self._span = file, span
        self.close = file.close

    def __iter__(self) -> Iterator[bytes]:
        self._file.seek(self._span.start)
        for start in self._span[::BLOCK_BYTES]:
            yield in_thread(self._file.read, min(BLOCK_BYTES, self._span.stop - start))


def send_file(
    request: HttpRequest, file: IO[bytes], content_type: str, cache_control: str
) -> HttpResponseBase:
    """Answer with the file, and close it."""
    headers = _HEADERS | {"Cache-Control": cache_control}
    whole = range(file.seek(0, os.SEEK_END))
    wanted = _wanted_range(request, whole)
    if early := _answer_without_file(request, wanted, whole, headers):
        file.close()
        return early
    span = wanted or whole
    body = _Part(file, range(0) if request.method == "HEAD" else span)
    response = StreamingHttpResponse(body, content_type, 206 if wanted else 200, headers=headers)
    response.headers["Content-Length"] = len(span)
    if wanted:
        response.headers["Content-Range"] = f"bytes {span[0]}-{span[-1]}/{len(whole)}"
    return response


def _wanted_range(request: HttpRequest, whole: range) -> range | None:
    """Return the one range that is asked for. HTTP allows a server to ignore other forms."""
    match = _ONE_RANGE.fullmatch(request.headers.get("Range", ""))
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return whole[max(len(whole) - int(last), 0) :]
    return whole[int(first) : int(last) + 1 if last else None]


def _answer_without_file(
    request: HttpRequest, wanted: range | None, whole: range, headers: dict[str, str]
) -> HttpResponse | None:
    if wanted is not None and not wanted:
        response = refuse(RangeNotSatisfiable("range_invalid", "The file has no such bytes."))
        response.headers["Content-Range"] = f"bytes */{len(whole)}"
        return response
    unconditional = HttpResponse(headers=headers)
    answer = get_conditional_response(request, _HEADERS["ETag"], response=unconditional)
    return None if answer is unconditional else answer
