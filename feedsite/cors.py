"""CORS, for a WSGI application whose busiest paths have no middleware."""

from collections.abc import Collection
from wsgiref.types import WSGIEnvironment

from django.conf import settings

from core.conf import from_settings

Headers = list[tuple[str, str]]

# None of these reads a cookie. The admin does, and so is never shared.
_SHARED = ("/v1/", "/uploads/", "/media/", "/openapi.json")
_VARY = ("Vary", "Origin")
_EXPOSED = (
    "Access-Control-Expose-Headers",
    "Content-Range, Retry-After, WWW-Authenticate, X-Request-Id",
)
_PREFLIGHT = [
    ("Access-Control-Allow-Methods", "GET, HEAD, POST, PUT, DELETE"),
    ("Access-Control-Allow-Headers", "Authorization, *"),  # The wildcard leaves that one out.
    ("Access-Control-Max-Age", "7200"),
]


@from_settings
def _listed() -> Collection[str]:
    return frozenset(settings.FEEDSITE_CORS_ORIGINS)


def headers_for(environ: WSGIEnvironment) -> tuple[Headers, bool]:
    """Return the headers to add, and whether they are the whole answer, as to a preflight."""
    listed = _listed()
    if not (listed and environ["PATH_INFO"].startswith(_SHARED)):
        return [], False
    origin = "*" if "*" in listed else environ.get("HTTP_ORIGIN", "")
    if origin not in listed:
        return [_VARY], False
    allowed = [_VARY, ("Access-Control-Allow-Origin", origin)]
    if environ["REQUEST_METHOD"] == "OPTIONS" and "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ:
        return allowed + _PREFLIGHT, True
    return [*allowed, _EXPOSED], False
