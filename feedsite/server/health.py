"""Probes for load balancers and supervisors."""

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from core.http.schema import OPERATIONS, PUBLIC, add_example
from core.http.views import OpenView
from feeds.models import Site


class Health(Struct):
    status: str


add_example(Health, {"status": "ready"})


class LivenessView(OpenView):
    needs_lease = False

    @OPERATIONS.describe("check_alive", PUBLIC, returns=Health)
    def get(self, request: Request) -> Response:
        """Answers 200 while the process runs."""
        return Response(Health("alive"))


class ReadinessView(OpenView):
    @OPERATIONS.describe("check_ready", PUBLIC, returns=Health)
    def get(self, request: Request) -> Response:
        """Answers 200 while feeds can be read, which takes PostgreSQL alone, and 503 otherwise."""
        Site.objects.get()
        return Response(Health("ready"))
