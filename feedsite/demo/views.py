"""The client's files, and the few calls that replace an app's own backend."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.http.request import split_domain_port
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import queries as accounts
from accounts import tokens
from accounts.api import IssuedToken
from accounts.models import Account, Kind
from accounts.queries import BACKEND
from accounts.rules import ProfileChanges
from core.http.responses import PRIVATE_HEADERS, rendered
from core.http.views import Page
from feedsite.demo import community, pictures
from social import actions, profiles

View = Callable[..., HttpResponse]

_CONTENT_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}
# `typescript_client` is a link to `clients/typescript/dist`. A wheel holds the files themselves.
_FOLDERS = {
    "": Path(__file__).with_name("client"),
    "feedsite/": Path(__file__).with_name("typescript_client"),
}
_CLIENT_FILES = {
    f"{prefix}{file.relative_to(folder).as_posix()}": file
    for prefix, folder in _FOLDERS.items()
    for file in folder.rglob("*")
    if file.suffix in _CONTENT_TYPES
}
_MOST_GROUPS = 100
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


@_on_loopback
@require_safe
def groups(request: HttpRequest) -> HttpResponse:
    listed = Account.objects.filter(kind=Kind.GROUP, discoverable=True, erased_at=None)
    handles = listed.order_by("handle").values_list("handle", flat=True)[:_MOST_GROUPS]
    return rendered(Page(list(handles)), headers=PRIVATE_HEADERS)


# This needs no CSRF token: it reads no cookie, changes nothing, and no other origin can read it.
@csrf_exempt
@_on_loopback
@require_POST
def member_token(request: HttpRequest, handle: str) -> HttpResponse:
    token = IssuedToken(*tokens.issue(_member(handle)))
    return rendered(token, status=201, headers=PRIVATE_HEADERS)


# This needs no CSRF token: a browser lets no other origin send PUT or DELETE without asking first.
@csrf_exempt
@_on_loopback
@require_http_methods(["PUT", "DELETE"])
def member_privacy(request: HttpRequest, handle: str) -> HttpResponse:
    actions.save_profile(_member(handle).handle, ProfileChanges(private=request.method == "PUT"))
    return rendered(profiles.get(handle, viewer=BACKEND), headers=PRIVATE_HEADERS)


def _member(handle: str) -> Account:
    if handle not in community.members() or not (account := accounts.find(handle)):
        raise Http404
    return account


def _send(text: str, content_type: str) -> HttpResponse:
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"}
    return HttpResponse(text, content_type, headers=headers)
