"""The client's files, and the account picker that replaces an app's own sign-in."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe

from accounts import queries as accounts
from accounts import tokens
from accounts.api import IssuedToken
from accounts.queries import BACKEND
from core.http.responses import PRIVATE_HEADERS, rendered
from core.http.views import Page
from feedsite.demo import community, pictures
from social import profiles

View = Callable[..., HttpResponse]

_CLIENT_FILES = {file.name: file for file in Path(__file__).with_name("client").iterdir()}
_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
_LOOPBACK_HOSTS = {"127.0.0.1", "localhost", "[::1]"}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; "
    "img-src 'self' blob:; media-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'; require-trusted-types-for 'script'"
)


def _on_loopback(view: View) -> View:
    """Prevent DNS rebinding: a site can resolve to 127.0.0.1, but it still sends its own Host."""

    @wraps(view)
    def guarded(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        host, _ = split_domain_port(request.headers.get("Host", ""))
        if host not in _LOOPBACK_HOSTS:
            raise Http404
        return view(request, **kwargs)

    return guarded


@_on_loopback
@require_safe
def client_file(request: HttpRequest, name: str = "index.html") -> HttpResponse:
    if not (file := _CLIENT_FILES.get(name)):
        raise Http404
    return _send(file.read_text("utf-8"), _CONTENT_TYPES[file.suffix])


@_on_loopback
@require_safe
def picture(request: HttpRequest, number: int) -> HttpResponse:
    return _send(pictures.landscape(number), _CONTENT_TYPES[".svg"])


@_on_loopback
@require_safe
def members(request: HttpRequest) -> HttpResponse:
    handles = sorted(community.members(), key=lambda handle: handle != community.READER)
    return rendered(Page(profiles.get_many(handles, viewer=BACKEND)), headers=PRIVATE_HEADERS)


# This needs no CSRF token: it reads no cookie, changes nothing, and no other origin can read it.
@csrf_exempt
@_on_loopback
@require_POST
def member_token(request: HttpRequest, handle: str) -> HttpResponse:
    if handle not in community.members() or not (account := accounts.find(handle)):
        raise Http404
    return rendered(IssuedToken(*tokens.issue(account)), status=201, headers=PRIVATE_HEADERS)


def _send(text: str, content_type: str) -> HttpResponse:
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"}
    return HttpResponse(text, content_type, headers=headers)
