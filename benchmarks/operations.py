"""The operations of the OpenAPI document, and which of them a call is."""

import re
from typing import Any, NamedTuple, Self
from urllib.parse import parse_qsl, unquote, urlsplit

from benchmarks.checks import expect
from benchmarks.site import Site
from benchmarks.stopwatch import Call, make


class Invocation(NamedTuple):
    """A call as a client's method takes it."""

    operation: str
    arguments: list[str]
    """The parameters in the path."""
    fields: dict[str, object]
    """Those in the query, and the fields of a JSON body."""


class Operations:
    def __init__(self, document: dict[str, Any]) -> None:
        self._routes = [
            (re.compile(f"{method.upper()} {re.sub('{.*?}', '([^/]+)', path)}"), operation)
            for path, methods in document["paths"].items()
            for method, operation in methods.items()
        ]
        self._not_noted = {operation["operationId"] for _, operation in self._routes}

    @classmethod
    def of(cls, site: Site) -> Self:
        [document] = make(site, [Call("GET", "/openapi.json")])
        return cls(document)

    def find(self, call: Call) -> Invocation | None:
        url = urlsplit(call.path)
        for route, operation in self._routes:
            if match := route.fullmatch(f"{call.method} {url.path}"):
                types = {
                    p["name"]: p["schema"].get("type") for p in operation.get("parameters", ())
                }
                fields = {name: _parse(text, types[name]) for name, text in parse_qsl(url.query)}
                if isinstance(call.body, dict):
                    fields |= call.body
                return Invocation(operation["operationId"], [*map(unquote, match.groups())], fields)
        return None

    def note(self, call: Call) -> bool:
        """Note that the call's operation is timed. Return whether it has one."""
        if invocation := self.find(call):
            self._not_noted.discard(invocation.operation)
        return invocation is not None

    def expect_all_noted(self) -> None:
        expect(not self._not_noted, f"No case times {', '.join(sorted(self._not_noted))}.")


def _parse(text: str, type_: str) -> object:
    return text.split(",") if type_ == "array" else int(text) if type_ == "integer" else text
