"""The WSGI application."""

import gc
import logging
import os
import re
import time
from collections.abc import Iterable
from random import getrandbits
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import get_resolver
from django.utils.encoding import escape_uri_path

from feedsite import cors, logs

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")

_django = get_wsgi_application()

from core import standbys, totals  # noqa: E402 - these need the apps loaded
from feedsite.api import handler  # noqa: E402
from feedsite.api.responses import refuse  # noqa: E402
from feedsite.ops import lanes  # noqa: E402
from ranking import deadline  # noqa: E402

logs.capture_strays()
lanes.install()
deadline.start()
totals.keep_saving()
standbys.start_watching()
get_resolver().resolve("/v1/me/feed")  # It loads every view.
# What is loaded stays for good, and a collection that walked it would hold up every request.
gc.freeze()

_SANE_ID = re.compile(r"[A-Za-z0-9._:=+/-]{1,128}")
_LOGS_ACCESS = settings.FEEDSITE_ACCESS_LOG
_access = logging.getLogger("feedsite.access")


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    began = time.perf_counter()
    request_id = environ.get("HTTP_X_REQUEST_ID")
    if not (request_id and _SANE_ID.fullmatch(request_id)):
        request_id = f"{getrandbits(96):024x}"
    # It stays set until the thread's next request, as a streamed body is made after this returns.
    logs.request_id.set(request_id)
    added, is_preflight = cors.headers_for(environ)
    added.append(("X-Request-Id", request_id))

    def start(status: str, headers: cors.Headers, *error: Any) -> Any:
        if _LOGS_ACCESS:
            _log_access(environ, status=int(status[:3]), seconds=time.perf_counter() - began)
        return start_response(status, headers + added, *error)

    if is_preflight:
        start("204 No Content", [])
        return []
    if lanes.OVERLOADED in environ:
        return handler.send(refuse(lanes.turn_away()), start)
    # Django crashes on some parameters before it can answer 400, and no call here takes any.
    if "CONTENT_TYPE" in environ:
        environ["CONTENT_TYPE"] = environ["CONTENT_TYPE"].partition(";")[0]
    handle = handler.handle if environ["PATH_INFO"].startswith("/v1/") else _django
    return handle(environ, start)


def _log_access(environ: WSGIEnvironment, *, status: int, seconds: float) -> None:
    fields = {"status": status, "ms": round(seconds * 1000, 1)}
    path = escape_uri_path(environ["PATH_INFO"][:200])
    _access.info("%s %s", environ["REQUEST_METHOD"], path, extra={"fields": fields})
