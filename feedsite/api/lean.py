"""Django's request and response, with the work of setting them up put off until it is needed.

That work is a tenth of the Python of a page, and most calls need none of it.
"""

from typing import Any
from wsgiref.types import WSGIEnvironment

from django.core.handlers.wsgi import WSGIRequest
from django.http import HttpResponse


class _SetUpLate:
    is_set_up = False

    def _set_up(self) -> None:
        raise NotImplementedError

    def __getattr__(self, name: str) -> Any:
        if not self.is_set_up:
            self.is_set_up = True
            self._set_up()
        return object.__getattribute__(self, name)


class LeanRequest(_SetUpLate, WSGIRequest):
    def __init__(self, environ: WSGIEnvironment) -> None:
        self.META, self.method = environ, environ["REQUEST_METHOD"].upper()

    def _set_up(self) -> None:
        WSGIRequest.__init__(self, self.META)


class LeanResponse(_SetUpLate, HttpResponse):
    """Unless it `is_set_up`, nobody has changed it, and it can be sent as it was given."""

    def __init__(self, body: bytes, *, status: int, headers: list[tuple[str, str]]) -> None:
        self.status_code, self.given = status, (headers, body)

    def _set_up(self) -> None:
        headers, body = self.given
        HttpResponse.__init__(self, body, headers=dict(headers))
