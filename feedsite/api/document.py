"""Completing the OpenAPI document with what follows from the API's conventions."""

import json
import re
from collections.abc import Iterable
from http import HTTPStatus
from typing import Any

from accounts.rules import HANDLE_SCHEMA
from accounts.tokens import Scope
from core.validation import NOT_BLANK
from feedsite.api.examples import EXAMPLES
from feedsite.api.refusals import Json, add_refusals
from posts.media.rules import FORMATS, MAX_ALT_LENGTH, MAX_IMAGE_BYTES, MAX_VIDEO_BYTES, MP4
from posts.rules import REFERENCE_SCHEMA

_TEXT = {"type": "string", "minLength": 1}
_PATH_PARAMETERS: dict[str, Json] = {
    "handle": {"description": "The app's own id of an account.", "example": "asha"},
    "target": {"description": "The id of the account that is blocked.", "example": "chloe"},
    "post": {
        "description": "A post's id, or `ext:` and its `external_id`.",
        "schema": REFERENCE_SCHEMA,
        "example": "ext:42",
    },
    "case": {
        "description": "The `id` of an item of `GET /v1/reports`.",
        "schema": {"type": "string", "pattern": "^[0-9]+$"},
    },
    "token": {"description": "The end of the URL that `POST /v1/media` gave."},
    "name": {"description": "The end of a `url` in a post's `media`."},
}
_REQUEST_ID = {"description": "Names this request in the logs.", "schema": {"type": "string"}}


def _having(name: str, **keywords: Any) -> Json:
    return {"required": [name], "properties": {name: keywords}}


# Rules that span fields. As conditions, because generators turn `oneOf` into several classes.
_RULES: dict[str, Json] = {
    "Draft": {
        "if": _having("media_ids", minItems=1),
        "else": _having("content", pattern=NOT_BLANK),
    },
    "Complaint": {
        "if": _having("post_id", type="string"),
        "then": {"properties": {"account_id": {"type": "null"}}},
        "else": _having("account_id", type="string"),
    },
    "UploadRequest": {
        "if": _having("content_type", const=MP4),
        "else": {"properties": {"size": {"maximum": MAX_IMAGE_BYTES}}},
    },
}
_UPLOAD_LIMITS: dict[str, Json] = {
    "content_type": {"enum": list(FORMATS)},
    "size": {"maximum": MAX_VIDEO_BYTES},
    "alt": {"maxLength": MAX_ALT_LENGTH},
}


def finish(result: Json, **_: Any) -> Json:
    """drf-spectacular's hook."""
    for operations in result["paths"].values():
        for operation in operations.values():
            call = operation.pop("x-call")
            add_refusals(operation, **call)
            _word(operation, call["scope"], call["or_server"])
            _allow_empty(operation.get("parameters", ()))
            _finish_responses(operation["responses"])
    # Its rule needs one of two fields, so the body is required though neither field is.
    result["paths"]["/v1/me/feed"]["post"]["requestBody"]["required"] = True
    result["paths"] = dict(_with_public_names(*entry) for entry in result["paths"].items())
    result["components"]["headers"] = {"RequestId": _REQUEST_ID}
    _finish_shapes(result["components"]["schemas"])
    return result


def _word(operation: Json, scope: Scope | None, or_server: bool) -> None:
    """Make the first sentence the summary, and say who may call."""
    summary, *rest = re.split(r"\.(?:\s+|$)", operation["description"], maxsplit=1)
    if scope:
        access = f"Made as an account, with the `{scope}` scope"
        access += ", or by the server key alone." if or_server else "."
    else:
        access = "Server key only." if operation.get("security") else "Needs no credential."
    operation["summary"] = summary
    operation["description"] = "\n\n".join(filter(None, [*rest, access]))
    operation.setdefault("security", [])


def _allow_empty(parameters: Iterable[Json]) -> None:
    for parameter in parameters:
        if parameter["in"] == "query" and not parameter.get("required"):
            parameter["allowEmptyValue"] = True


def _finish_responses(responses: Json) -> None:
    for status, response in responses.items():
        if int(status) < HTTPStatus.BAD_REQUEST:
            response["description"] = HTTPStatus(int(status)).phrase
        request_id = {"$ref": "#/components/headers/RequestId"}
        response.setdefault("headers", {})["X-Request-Id"] = request_id


def _with_public_names(path: str, operations: Json) -> tuple[str, Json]:
    """In code `id` is the database's, so views have other names for what users call `id`."""
    public = {"handle": "id", "post": "id" if path.startswith("/v1/posts/") else "post"}
    for operation in operations.values():
        for parameter in operation.get("parameters", ()):
            if parameter["in"] == "path":
                name = parameter["name"]
                # Elsewhere, an id that no account could have is just an unknown one.
                schema = HANDLE_SCHEMA if operation["operationId"] == "save_account" else _TEXT
                parameter |= {"schema": schema, **_PATH_PARAMETERS[name]}
                parameter["name"] = public.get(name, name)
    for name, public_name in public.items():
        path = path.replace(f"{{{name}}}", f"{{{public_name}}}")
    return path, operations


def _describe_default(field: Json) -> None:
    """Say it in words, because openapi-typescript makes a field with a `default` required."""
    if default := field.pop("default", None):
        sentence = f"By default `{json.dumps(default)}`."
        field["description"] = f"{field.get('description', '')} {sentence}".lstrip()


def _finish_shapes(shapes: Json) -> None:
    for shape in shapes.values():
        if "next" in shape.get("properties", ()):
            shape["required"] = sorted({*shape["required"], "next"})
        for field in shape.get("properties", {}).values():
            _describe_default(field)
    for name, rules in _RULES.items():
        shapes[name] |= rules
    for name, limits in _UPLOAD_LIMITS.items():
        shapes["UploadRequest"]["properties"][name] |= limits
    for name, example in EXAMPLES.items():
        shapes[name]["examples"] = [example]
