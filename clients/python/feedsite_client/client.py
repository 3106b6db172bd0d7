"""The client: the generated calls, and the two that take more than one request."""

import mimetypes
import os
from collections.abc import Iterable
from pathlib import Path
from typing import IO, cast

import httpx

from feedsite_client import models
from feedsite_client.calls import Calls
from feedsite_client.errors import InvalidError
from feedsite_client.streams import Stream


class Feedsite(Calls):
    """A client of one site, with a method for each call of its API."""

    def upload(
        self,
        file: str | os.PathLike[str] | bytes | IO[bytes],
        *,
        alt: str | None = None,
        content_type: models.ContentType | None = None,
    ) -> str:
        """Upload a picture or a video, and return its id for `media_ids`.

        - file: A path, the bytes, or a file that is open in binary mode.
        - content_type: By default it follows from the file's name.
        """
        if isinstance(file, str | os.PathLike):
            name, content = os.fspath(file), Path(file).read_bytes()
        else:
            name = str(getattr(file, "name", ""))
            content = file if isinstance(file, bytes) else file.read()
        created = self.begin_upload(
            content_type=content_type or _type_of(name), size=len(content), alt=alt
        )
        target = created.upload
        # Built without the httpx client's own headers, which are not meant for a bucket.
        request = httpx.Request(target.method, target.url, headers=target.headers, content=content)
        self._transport.send(request, credential=None)
        return created.media_id

    def stream(
        self,
        *,
        since: str | None = None,
        known: Iterable[str] = (),
        watch: list[str] | None = None,
        types: list[str] | None = None,
        include: models.Include | None = None,
        max_silence: float = 60,
    ) -> Stream:
        """Open a stream of new posts, the unread count and changes to posts.

        - since: The `since` of a page or of an earlier stream. By default it starts now.
        - known: The ids of posts that you already have, such as that page's. They are dropped.
        - watch: The posts whose changes to send.
        - types: Only posts of these types, and reposts of them.
        - max_silence: Reconnect after this many seconds with no data. The server writes every 20.
        """
        query = {"since": since, "watch": watch, "types": types, "include": include}
        request = self._request("GET", "/v1/me/stream", query=query)
        request.extensions["timeout"] = {**request.extensions["timeout"], "read": max_silence}
        return Stream(self._transport, self._credential, request, known)


def _type_of(name: str) -> models.ContentType:
    content_type, _ = mimetypes.guess_type(name, strict=False)
    if content_type is None:
        detail = "The file's name does not show its type. Pass `content_type`."
        raise InvalidError(detail, code="media_type_unsupported", field="content_type")
    return cast(models.ContentType, content_type)  # The server refuses any other.
