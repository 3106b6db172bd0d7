"""The call that starts an upload, and the two that replace a bucket's when files are on disk."""

from functools import partial

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import PUBLISH, ApiView
from core.db import pool, routing
from core.errors import Problem
from core.http import clients
from core.http.responses import PROBLEM_TYPE, ProblemDetails, no_content
from core.http.schema import PATH_PARAMETERS, PUBLIC, Tag, add_example, having
from core.http.views import OpenView
from posts.media import serving, uploads
from posts.media.responses import send_file
from posts.media.rules import (
    EXTENSIONS,
    FORMATS,
    MAX_ALT_LENGTH,
    MAX_IMAGE_BYTES,
    MAX_VIDEO_BYTES,
    VIDEO_TYPES,
    UploadRequest,
)

MEDIA = Tag("media", "Pictures and videos.")
PATH_PARAMETERS["token"] = {"description": "The end of the URL that `POST /v1/media` gave."}
PATH_PARAMETERS["name"] = {
    "description": "The end of a `url` or `preview_url` in a post's `media`."
}
add_example(
    UploadRequest,
    {"content_type": "image/jpeg", "size": 48_213, "alt": "A heron"},
    properties={
        "content_type": {"enum": list(FORMATS)},
        "size": {"maximum": MAX_VIDEO_BYTES},
        "alt": {"maxLength": MAX_ALT_LENGTH},
    },
    **{
        "if": having("content_type", enum=VIDEO_TYPES),
        "else": {"properties": {"size": {"maximum": MAX_IMAGE_BYTES}}},
    },
)
add_example(
    uploads.UploadCreated,
    {
        "media_id": "5f0c2a9e7b1d4c38a6e4f19b0d72c853",
        "upload": {
            "method": "PUT",
            "url": "https://feed.example.com/uploads/signed-token",
            "headers": {"Content-Type": "image/jpeg"},
        },
        "expires_at": "2027-01-03T15:00:00Z",
    },
)

_BUSY = "storage_unavailable too_many_transfers"
_NOT_UPLOADED = {
    400: "upload_incomplete",
    403: "upload_url_invalid upload_url_expired",
    408: "request_timeout",
    409: "media_used",
    413: "media_too_large",
    503: f"storage_full {_BUSY}",
}
_HEADER = partial(OpenApiParameter, location=OpenApiParameter.HEADER)
_FILE_HEADERS = (
    _HEADER("Range", description="One range, such as `bytes=0-1023`. Any other is ignored."),
    _HEADER("If-None-Match", description="The `ETag` of a copy that the client has."),
    _HEADER("ETag", description="A URL has only one version.", response=[200, 206, 304]),
    _HEADER("Content-Range", description="Which bytes these are.", response=[206]),
)


class MediaView(ApiView):
    @MEDIA.describe(
        "begin_upload",
        PUBLISH,
        refuses={
            409: "upload_quota_exceeded",
            422: "too_long media_type_unsupported media_too_large",
            503: "storage_full storage_unavailable",
        },
        body=UploadRequest,
        returns=uploads.UploadCreated,
        status=201,
    )
    def post(self, request: Request) -> Response:
        """Get a URL to upload a picture or a video to, and the id to publish it by."""
        return Response(uploads.begin(self.account.id, self.body(UploadRequest)), status=201)


class UploadView(OpenView):
    streams_body = True

    @extend_schema(request={"application/octet-stream": bytes})
    @MEDIA.describe("upload_file", PUBLIC, refuses=_NOT_UPLOADED)
    def put(self, request: Request, token: str) -> Response:
        """Upload a file to local disk. Use the URL that `POST /v1/media` gave."""
        clients.check_room_for_transfer()
        body = clients.Body(request)
        with clients.transfer():
            try:
                uploads.receive(token, body)
            except Problem:
                with pool.released():
                    body.discard(most=2 * MAX_VIDEO_BYTES)
                raise
        return no_content()


class FileView(OpenView):
    default_response_headers = {}  # `send_file` sets the headers.
    needs_lease = False  # It takes its own.

    @extend_schema(
        responses={
            **{(status, kind): bytes for status in (200, 206) for kind in EXTENSIONS},
            304: None,
            (500, PROBLEM_TYPE): ProblemDetails,
        }
    )
    @MEDIA.describe(
        "get_file",
        PUBLIC,
        parameters=_FILE_HEADERS,
        refuses={404: "media_not_found", 416: "range_invalid", 503: _BUSY},
    )
    def get(self, request: Request, name: str) -> HttpResponseBase:
        """Get a post's file from local disk, or a `Range` of it. Use the URL that a page gave."""
        with pool.lease_for_download():
            opened = routing.read(partial(serving.open_published, f"media/{name}"))
        return send_file(request, *opened)
