"""Serving the OpenAPI document, and a page to browse it on."""

from functools import cache
from typing import Any

from django.http import HttpRequest, HttpResponse
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.utils import extend_schema
from drf_spectacular.views import SpectacularSwaggerSplitView

from feedsite.api.base import OpenView
from feedsite.api.responses import respond

# People paste the server key into this page, and it shows users' text.
_POLICY = "default-src 'self'; img-src 'self' data: blob:; style-src 'self' 'unsafe-inline'"


@cache
def document() -> dict[str, Any]:
    """Built once, since anyone may ask for it and it costs as much as hundreds of feed pages."""
    return dict(SchemaGenerator().get_schema(public=True))


class DocumentView(OpenView):
    @extend_schema(exclude=True)
    def get(self, request: HttpRequest) -> HttpResponse:
        return respond(document())


class BrowserView(SpectacularSwaggerSplitView):
    url = "/openapi.json"

    @property
    def default_response_headers(self) -> dict[str, str]:
        return {**super().default_response_headers, "Content-Security-Policy": _POLICY}
