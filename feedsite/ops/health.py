"""Probes for load balancers and supervisors."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from feeds.models import Site
from feedsite.api.base import OpenView
from feedsite.api.responses import respond
from feedsite.api.schema import describe


class Health(Struct):
    status: str


class LivenessView(OpenView):
    route_get = staticmethod(lambda reader: reader())  # It needs no database.

    @describe("check_alive", returns=Health, public=True)
    def get(self, request: HttpRequest) -> HttpResponse:
        """Answers 200 while the process runs."""
        return respond(Health("alive"))


class ReadinessView(OpenView):
    @describe("check_ready", returns=Health, public=True)
    def get(self, request: HttpRequest) -> HttpResponse:
        """Answers 200 while feeds can be read, which takes PostgreSQL alone, and 503 otherwise."""
        Site.objects.get()
        return respond(Health("ready"))
