"""Uploads, and the two calls that stand in for a bucket when files are on local disk."""

from functools import partial
from typing import IO, cast

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema

from accounts.tokens import Scope
from core.errors import Problem
from feedsite.api.base import ApiView, OpenView
from feedsite.api.files import send_file
from feedsite.api.parsing import body_stream, discard, read_body
from feedsite.api.responses import PROBLEM_TYPE, ProblemDetails, no_content, respond
from feedsite.api.schema import describe
from feedsite.ops.lanes import ReadAside
from posts.media import serving, uploads
from posts.media.rules import FORMATS, MAX_VIDEO_BYTES, UploadRequest

_BUSY = "storage_unavailable too_many_transfers"
_NOT_UPLOADED = {
    400: "upload_incomplete",
    403: "upload_url_invalid upload_url_expired",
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
    @describe(
        "begin_upload",
        scope=Scope.PUBLISH,
        refuses={
            409: "upload_quota_exceeded",
            422: "too_long media_type_unsupported media_too_large",
            503: "storage_full storage_unavailable",
        },
        body=UploadRequest,
        returns=uploads.UploadTicket,
        status=201,
    )
    def post(self, request: HttpRequest) -> HttpResponse:
        """Get a URL to upload a picture or a video to, and the id to publish it by."""
        owner = self.actor(Scope.PUBLISH)
        return respond(uploads.begin(owner.id, read_body(request, UploadRequest)), status=201)


class UploadView(OpenView):
    @extend_schema(request={"application/octet-stream": bytes})
    @describe("upload_file", refuses=_NOT_UPLOADED, public=True)
    def put(self, request: HttpRequest, token: str) -> HttpResponse:
        """Upload a file to local disk. Use the URL that `POST /v1/media` gave."""
        body = cast(IO[bytes], ReadAside(body_stream(request)))
        length = request.headers.get("Content-Length", "")
        try:
            uploads.receive(token, body, length=int(length) if length.isdecimal() else None)
        except Problem:
            discard(body, most=2 * MAX_VIDEO_BYTES)
            raise
        return no_content()


class FileView(OpenView):
    @extend_schema(
        responses={
            **{(status, kind): bytes for status in (200, 206) for kind in FORMATS},
            304: None,
            (500, PROBLEM_TYPE): ProblemDetails,
        }
    )
    @describe(
        "get_file",
        parameters=_FILE_HEADERS,
        refuses={404: "media_not_found", 416: "range_invalid", 503: _BUSY},
        public=True,
    )
    def get(self, request: HttpRequest, name: str) -> HttpResponseBase:
        """Get a post's file from local disk, or a `Range` of it. Use the URL that a page gave."""
        return send_file(request, *serving.open_published(f"media/{name}"))
