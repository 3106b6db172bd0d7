"""Serving the OpenAPI document, and a page to browse it on."""

import threading
from functools import cache
from typing import Any

from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView
from rest_framework.request import Request
from rest_framework.response import Response

from core.concurrency import in_thread
from core.http.schema import OPERATIONS, PUBLIC
from core.http.views import OpenView

# People paste the server key into this page, and it shows users' text.
_POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'"
_building = threading.Lock()


@cache
def document() -> dict[str, Any]:
    """Built once, since anyone may ask for it and it costs as much as hundreds of feed pages."""
    return dict(SchemaGenerator().get_schema(public=True))


class DocumentView(OpenView):
    needs_lease = False

    @extend_schema(exclude=True)
    @OPERATIONS.describe("get_document", PUBLIC)
    def get(self, request: Request) -> Response:
        with _building:
            return Response(in_thread(document))


class BrowserView(SpectacularSwaggerSplitView):
    url = "/openapi.json"

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, "Content-Security-Policy": _POLICY}
