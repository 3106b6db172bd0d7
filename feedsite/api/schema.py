"""How a handler describes itself in the OpenAPI document."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar

import msgspec
from drf_spectacular.extensions import OpenApiSerializerExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.plumbing import ResolvedComponent
from drf_spectacular.utils import Direction, OpenApiParameter, extend_schema

from accounts.tokens import Scope
from feedsite.api.openapi import TAGS
from feedsite.api.parsing import DEFAULT_LIMIT, MAX_LIMIT
from feedsite.api.responses import PROBLEM_TYPE, ProblemDetails

F = TypeVar("F", bound=Callable[..., Any])

PAGING = (
    OpenApiParameter(
        "limit",
        {"type": "integer", "minimum": 1, "maximum": MAX_LIMIT, "default": DEFAULT_LIMIT},
        description="How many items a page holds.",
    ),
    OpenApiParameter("cursor", description="The `next` of the page before."),
)

_ACTING_AS = OpenApiParameter(
    "Feedsite-Account",
    {"type": "string", "minLength": 1},
    OpenApiParameter.HEADER,
    description="With the server key: the account to act as, percent-encoded if not ASCII.",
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


def ids_parameter(each: Mapping[str, Any]) -> OpenApiParameter:
    schema = {"type": "array", "items": dict(each), "minItems": 1, "maxItems": MAX_LIMIT}
    description = "With commas between, or as a repeated parameter. The answer keeps their order."
    return OpenApiParameter(
        "ids", schema, required=True, description=description, style="form", explode=False
    )


def describe(
    name: str,
    *,
    scope: Scope | None = None,
    or_server: bool = False,
    public: bool = False,
    body: type | None = None,
    returns: type | None = None,
    media_type: str = "application/json",
    status: int | Sequence[int] | None = None,
    parameters: Sequence[OpenApiParameter] = (),
    refuses: Mapping[int, str] | None = None,
    description: str | None = None,
) -> Callable[[F], F]:
    """Describe a handler. By default its docstring does; with no `returns` it answers 204.

    A call with a `scope` is made as an account, or with `or_server` by the server key alone too.
    Any other is `public` or the server key's. `refuses` has the codes of its own, by status.
    """
    statuses = [status] if isinstance(status, int) else status or [200 if returns else 204]
    security: list[Any] = [{"userToken": [scope.value]}] if scope else []
    security += [] if public else [{"serverKey": []}]

    def decorate(handler: F) -> F:
        # A moderator's `reason` may come in a body, even with a DELETE.
        handler.takes_body = bool(body) or "reason" in [one.name for one in parameters]  # type: ignore[attr-defined]
        module = handler.__module__.rpartition(".")[2]
        return extend_schema(
            operation_id=name,
            description=description,
            tags=[module if module in TAGS else "operations"],
            request=body,
            responses={
                **{(code, media_type): returns for code in statuses},
                (500, PROBLEM_TYPE): ProblemDetails,
            },
            parameters=[*parameters, _ACTING_AS] if scope else [*parameters],
            auth=security,
            # For `document.finish`, which takes it out.
            extensions={"x-call": {"scope": scope, "or_server": or_server, "own": refuses or {}}},
        )(handler)

    return decorate
