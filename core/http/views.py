"""The base of every view of the API."""

from collections.abc import Sequence
from typing import IO, Annotated, Any, Generic, TypeVar

from msgspec import Struct
from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.permissions import BasePermission
from rest_framework.request import Request
from rest_framework.views import APIView

from core.errors import Invalid, NotAllowed, UnsupportedType
from core.http import clients
from core.http.parsing import Query, read_query
from core.http.responses import PRIVATE_HEADERS, JsonRenderer
from core.http.schema import Operation
from core.validation import decode_json, described

T = TypeVar("T")

_EMPTY_BODIES = (b"", b"{}", b"null")


class Page(Struct, Generic[T]):
    items: list[T]
    next: Annotated[
        str | None, described("The `cursor` of the next page. Null only at the end.")
    ] = None


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None
    ) -> Any:
        if (media_type or "").partition(";")[0].strip().lower() != self.media_type:
            detail = "Send the body as `Content-Type: application/json`."
            raise UnsupportedType("unsupported_media_type", detail)
        return decode_json(stream.read(), parser_context["shape"])


class OnlyJson(BaseContentNegotiation):
    def select_parser(self, request: Request, parsers: Sequence[Any]) -> Any:  # type: ignore[override]
        return parsers[0]

    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], JsonRenderer.media_type


class OpenView(APIView):
    """A view that reads no credential. Each of its handlers has a `describe` decorator."""

    http_method_names = ["get", "head", "post", "put", "patch", "delete"]
    parser_classes = [JsonParser]
    renderer_classes = [JsonRenderer]
    content_negotiation_class = OnlyJson

    needs_lease = True
    """If true, the middleware lends the view a database connection."""
    writes_on_get = False
    """If true, a GET goes to the primary, as other methods do."""
    streams_body = False
    """If true, the view reads the body itself, through `clients.Body`."""

    operation: Operation

    @property
    def default_response_headers(self) -> dict[str, str]:
        return dict(PRIVATE_HEADERS)

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        method = (request.method or "").lower()
        if method not in self.http_method_names or not hasattr(self, method):
            allowed = ", ".join(self.allowed_methods)
            detail = f"This path takes only {allowed}."
            raise NotAllowed("method_not_allowed", detail, headers={"Allow": allowed})
        self.operation = getattr(self, method).operation
        super().initial(request, *args, **kwargs)
        is_unwanted = not (self.operation.takes_body or self.streams_body)
        # Some clients send an empty JSON value when they have no body.
        if is_unwanted and clients.has_body(request):  # noqa: SIM102
            if b"".join(request.body.split()) not in _EMPTY_BODIES:
                raise Invalid("invalid_field", "This call takes no body.")

    def get_permissions(self) -> list[BasePermission]:
        return [self.operation.permission] if hasattr(self, "operation") else []

    def body(self, shape: type[T]) -> T:
        """Return the JSON body as that shape. No body counts as an empty object."""
        self.request.parser_context["shape"] = shape
        return self.request.data or decode_json(b"{}", shape)  # type: ignore[return-value]

    @property
    def query(self) -> Query:
        return read_query(self.request.META.get("QUERY_STRING", ""))
