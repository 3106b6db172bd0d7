"""Teaching drf-spectacular about msgspec types and this API's conventions."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import msgspec
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter, extend_schema

from feedsite.api.parsing import DEFAULT_LIMIT, MAX_LIMIT
from feedsite.api.responses import PROBLEM_TYPE, ProblemDetails

F = TypeVar("F", bound=Callable[..., Any])

PAGING = (
    OpenApiParameter(
        "limit", {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT}
    ),
    OpenApiParameter("cursor", description="The `next` of the page before."),
)
IDS = OpenApiParameter("ids", required=True, description=f"Up to {MAX_LIMIT}, with commas between.")

_ACTING_AS = OpenApiParameter(
    "Feedsite-Account",
    location=OpenApiParameter.HEADER,
    description="With the server key: the account to act as.",
)


class StructExtension(OpenApiSerializerExtension):
    target_class = msgspec.Struct
    match_subclasses = True

    def get_identity(self, auto_schema: AutoSchema, direction: Direction) -> Any:
        return self.target.__name__

    def get_name(self, auto_schema: AutoSchema, direction: Direction) -> str:
        return str(self.target.__name__)

    def map_serializer(self, auto_schema: AutoSchema, direction: Direction) -> dict[str, Any]:
        _, components = msgspec.json.schema_components(
            [self.target], ref_template="#/components/schemas/{name}"
        )
        own = components.pop(self.target.__name__)
        for name, schema in components.items():
            component = ResolvedComponent(name, ResolvedComponent.SCHEMA, schema, name)
            auto_schema.registry.register_on_missing(component)
        return dict(own)


def describe(
    name: str,
    *,
    body: type | None = None,
    returns: type | None = None,
    media_type: str = "application/json",
    status: int | Sequence[int] | None = None,
    parameters: Sequence[OpenApiParameter] = (),
    description: str | None = None,
    public: bool = False,
) -> Callable[[F], F]:
    """Describe a handler. By default its docstring does; with no `returns` it answers 204."""
    statuses = [status] if isinstance(status, int) else status or [200 if returns else 204]
    security: list[Any] = [] if public else [{"bearer": []}]
    return extend_schema(
        operation_id=name,
        description=description,
        request=body,
        responses={
            **{(code, media_type): returns for code in statuses},
            ("default", PROBLEM_TYPE): ProblemDetails,
        },
        parameters=[*parameters] if public else [*parameters, _ACTING_AS],
        auth=security,
    )
