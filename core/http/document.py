"""Completing the OpenAPI document with what follows from the API's conventions."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from core.http import schema
from core.http.schema import Json, Operation, Refusals

_REQUEST_ID = {"description": "Names this request in the logs.", "schema": {"type": "string"}}
_WAIT = {"description": "Seconds to wait.", "schema": {"type": "integer", "minimum": 1}}
_CHALLENGE = {"description": "Always `Bearer`.", "schema": {"type": "string"}}
_ERROR_HEADERS: dict[int, Json] = {
    401: {"WWW-Authenticate": _CHALLENGE},
    429: {"Retry-After": _WAIT},
    503: {"Retry-After": _WAIT},
}


def finish(result: Json, **_: Any) -> Json:
    """drf-spectacular's postprocessing hook."""
    for calls in result["paths"].values():
        for call in calls.values():
            operation: Operation = call.pop("x-operation")
            _add_refusals(call, operation)
            _add_summary(call, operation)
            _finish_responses(call["responses"])
            # A rule that spans fields can require a body, though it requires no single field.
            if "requestBody" in call and "else" in _rules_of(call["requestBody"]):
                call["requestBody"]["required"] = True
    result["paths"] = dict(_finish_parameters(*entry) for entry in result["paths"].items())
    result["tags"] = [{"name": name, "description": text} for name, text in schema.TAGS.items()]
    result["components"]["headers"] = {"RequestId": _REQUEST_ID}
    for name, shape in result["components"]["schemas"].items():
        _finish_shape(shape, schema.SHAPES.get(name, {}))
    return result


def _rules_of(body: Json) -> Json:
    reference = body["content"].get("application/json", {}).get("schema", {}).get("$ref", "")
    return schema.SHAPES.get(reference.rpartition("/")[2], {})


def _add_refusals(call: Json, operation: Operation) -> None:
    """Give the call a response for each status, which lists its codes."""
    codes: dict[int, list[str]] = defaultdict(list)
    for group in _refusals(call, operation):
        for status, names in group.items():
            codes[status] += [name for name in names.split() if name not in codes[status]]
    [(media_type, content)] = call["responses"].pop("500")["content"].items()
    for status, listed in sorted(codes.items()):
        headers, title = _ERROR_HEADERS.get(status, {}), HTTPStatus(status).phrase
        example = {"type": "about:blank", "title": title, "status": status, "code": listed[0]}
        example["detail"] = "The cause, in a sentence."
        call["responses"][str(status)] = {
            "description": f"{title}: {', '.join(f'`{code}`' for code in listed)}.",
            "x-codes": listed,
            "headers": {name: {**header, "required": True} for name, header in headers.items()},
            "content": {media_type: {**content, "example": example}},
        }


def _refusals(call: Json, operation: Operation) -> Iterator[Refusals]:
    yield operation.refusals
    yield {500: "internal_error", 503: "database_unavailable database_timeout overloaded"}
    if operation.takes_body:
        yield schema.OF_A_BODY
    for parameter in call.get("parameters", ()):
        yield schema.PARAMETER_REFUSALS.get(parameter["name"], {})
        if parameter["in"] == "path":
            yield {404: "no_such_call"}
        elif parameter["in"] == "query":
            yield {400: "query_too_long" + " missing_parameter" * parameter.get("required", False)}
    yield from operation.permission.refusals


def _add_summary(call: Json, operation: Operation) -> None:
    """Make the first sentence the summary, and say who may call."""
    call["summary"], *rest = re.split(r"\.(?:\s+|$)", call["description"], maxsplit=1)
    call["description"] = "\n\n".join(filter(None, [*rest, operation.permission.summary]))
    call.setdefault("security", [])


def _finish_responses(responses: Json) -> None:
    for status, response in responses.items():
        if int(status) < HTTPStatus.BAD_REQUEST:
            response["description"] = HTTPStatus(int(status)).phrase
        request_id = {"$ref": "#/components/headers/RequestId"}
        response.setdefault("headers", {})["X-Request-Id"] = request_id


def _finish_parameters(path: str, calls: Json) -> tuple[str, Json]:
    """A path parameter may have a public name, because in code `id` is the database's."""
    for call in calls.values():
        for parameter in call.get("parameters", ()):
            if parameter["in"] == "query" and not parameter.get("required"):
                parameter["allowEmptyValue"] = True
            elif parameter["in"] == "path":
                name, own_schema = parameter["name"], parameter["schema"]
                parameter["schema"] = {"type": "string", "minLength": 1}
                parameter |= schema.PATH_PARAMETERS[name]
                if "pattern" in own_schema:  # The handler has given it.
                    parameter["schema"] = own_schema
                path = path.replace(f"{{{name}}}", f"{{{parameter['name']}}}")
    return path, calls


def _finish_shape(shape: Json, additions: Json) -> None:
    fields = shape.get("properties", {})
    if "next" in fields:
        shape["required"] = sorted({*shape["required"], "next"})
    for name, field in fields.items():
        field |= additions.get("properties", {}).get(name, {})
        # In words, because openapi-typescript makes a field with a `default` required.
        if default := field.pop("default", None):
            sentence = f"By default `{json.dumps(default)}`."
            field["description"] = f"{field.get('description', '')} {sentence}".lstrip()
    shape |= {keyword: value for keyword, value in additions.items() if keyword != "properties"}
