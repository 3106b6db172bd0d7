"""Uploads, and the two calls that stand in for a bucket when files are on local disk."""

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from drf_spectacular.utils import extend_schema

from accounts.tokens import Scope
from core.errors import Problem
from feedsite.api.base import ApiView, OpenView
from feedsite.api.files import send_file
from feedsite.api.parsing import body_stream, discard, read_body
from feedsite.api.responses import PROBLEM_TYPE, ProblemDetails, no_content, respond
from feedsite.api.schema import describe
from posts.media import serving, uploads
from posts.media.rules import FORMATS, MAX_VIDEO_BYTES, UploadRequest


class MediaView(ApiView):
    @describe("begin_upload", body=UploadRequest, returns=uploads.UploadTicket, status=201)
    def post(self, request: HttpRequest) -> HttpResponse:
        """Get a URL to upload a picture or a video to, and the id to publish it by."""
        owner = self.actor(Scope.PUBLISH)
        return respond(uploads.begin(owner.id, read_body(request, UploadRequest)), status=201)


class UploadView(OpenView):
    @extend_schema(request=dict.fromkeys(FORMATS, bytes))
    @describe("upload_file", public=True)
    def put(self, request: HttpRequest, token: str) -> HttpResponse:
        """Upload a file to local disk. Use the URL that `POST /v1/media` gave."""
        body, length = body_stream(request), request.headers.get("Content-Length", "")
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
            ("default", PROBLEM_TYPE): ProblemDetails,
        }
    )
    @describe("get_file", public=True)
    def get(self, request: HttpRequest, name: str) -> HttpResponseBase:
        """Get a post's file from local disk, or a `Range` of it. Use the URL that a page gave."""
        return send_file(request, *serving.open_published(f"media/{name}"))
