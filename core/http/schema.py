"""How a handler says who may call it, and describes itself in the OpenAPI document."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter, extend_schema
from rest_framework.permissions import AllowAny

from core.http.parsing import DEFAULT_LIMIT, MAX_LIMIT
from core.http.responses import PROBLEM_TYPE, ProblemDetails

F = TypeVar("F", bound=Callable[..., Any])
Json = dict[str, Any]
Refusals = Mapping[int, str]
"""For each status, its error codes with spaces between."""

OF_A_BODY: Refusals = {
    400: "json_malformed json_too_deep bad_request",
    408: "request_timeout",
    413: "body_too_large",
    415: "unsupported_media_type",
    422: "invalid_field invalid_text",
}
PAGING = (
    OpenApiParameter(
        "limit",
        {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT},
        description="How many items a page holds.",
    ),
    OpenApiParameter("cursor", description="The `next` of the page before."),
)

# The apps add to these, and `core.http.document` completes the document with them.
TAGS: dict[str, str] = {}
SHAPES: dict[str, Json] = {}
PATH_PARAMETERS: dict[str, Json] = {}
PARAMETER_REFUSALS: dict[str, Refusals] = {
    "limit": {400: "invalid_parameter"},
    "cursor": {400: "cursor_invalid"},
}


class Permission(AllowAny):
    """Lets anyone call. A subclass that checks more also says so, for the document."""

    summary = "Needs no credential."
    security: Sequence[Json] = ()
    parameters: Sequence[OpenApiParameter] = ()
    refusals: Sequence[Refusals] = ()


PUBLIC = Permission()


@dataclass(frozen=True)
class Operation:
    permission: Permission
    takes_body: bool
    refusals: Refusals


class Tag:
    """A group of calls in the document."""

    def __init__(self, name: str, description: str) -> None:
        self._name = name
        TAGS[name] = description

    def describe(
        self,
        name: str,
        permission: Permission,
        *,
        body: type | None = None,
        takes_body: bool = False,
        returns: type | None = None,
        media_type: str = "application/json",
        status: int | Sequence[int] | None = None,
        parameters: Sequence[OpenApiParameter] = (),
        refuses: Refusals | None = None,
        description: str | None = None,
    ) -> Callable[[F], F]:
        """Give a handler its permission, and describe it. By default its docstring does.

        With no `returns` it answers 204. `refuses` has the codes that are particular to it.
        `takes_body` allows a body that the document does not show, as with a DELETE.
        """
        statuses = [status] if isinstance(status, int) else status or [200 if returns else 204]
        operation = Operation(permission, takes_body or body is not None, refuses or {})

        def decorate(handler: F) -> F:
            handler.operation = operation  # type: ignore[attr-defined]
            return extend_schema(
                operation_id=name,
                description=description,
                tags=[self._name],
                request=body,
                responses={
                    **{(code, media_type): returns for code in statuses},
                    (500, PROBLEM_TYPE): ProblemDetails,
                },
                parameters=[*parameters, *permission.parameters],
                auth=list(permission.security),  # type: ignore[arg-type]
                extensions={"x-operation": operation},  # `document.finish` takes it out.
            )(handler)

        return decorate


OPERATIONS = Tag("operations", "Probes and metrics.")


def add_example(shape: type, example: Json, /, **rules: Any) -> Json:
    """Give a body its example, and any JSON Schema keywords that its type cannot express."""
    SHAPES[shape.__name__] = {"examples": [example], **rules}
    return example


def having(field: str, **keywords: Any) -> Json:
    """Return a condition for `if` or `else`. Generators would turn `oneOf` into several classes."""
    return {"required": [field], "properties": {field: keywords}}


def ids_parameter(each: Mapping[str, Any]) -> OpenApiParameter:
    schema = {"type": "array", "items": dict(each), "minItems": 1, "maxItems": MAX_LIMIT}
    description = "With commas between, or as a repeated parameter. The answer keeps their order."
    return OpenApiParameter(
        "ids", schema, required=True, description=description, style="form", explode=False
    )


class StructExtension(OpenApiSerializerExtension):
    target_class = msgspec.Struct
    match_subclasses = True

    def get_identity(self, auto_schema: AutoSchema, direction: Direction) -> Any:
        return self.target.__name__

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> Json:
        _, components = msgspec.json.schema_components(
            [self.target], ref_template="#/components/schemas/{name}"
        )
        own = components.pop(self.target.__name__)
        for name, schema in components.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)
            auto_schema.registry.register_on_missing(component)
        return dict(own)
