"""The WSGI application."""

import os
from collections.abc import Iterable
from typing import Any
from wsgiref.types import StartResponse, WSGIEnvironment

from django.core.wsgi import get_wsgi_application

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "feedsite.settings")

django_application = get_wsgi_application()


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # Django crashes on some parameters before it can answer 400, and no call here takes any.
    if "CONTENT_TYPE" in environ:
        environ["CONTENT_TYPE"] = environ["CONTENT_TYPE"].partition(";")[0]
    response: Any = django_application(environ, start_response)
    if response.streaming:
        return response  # type: ignore[no-any-return]
    response.close()
    return [response.content]  # granian sends a list in one step, and streams anything else.
