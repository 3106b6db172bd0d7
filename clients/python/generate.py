"""Writes the client's models and methods from the OpenAPI document on standard input."""

import json
import keyword
import re
import subprocess
import sys
import textwrap
from pathlib import Path
from typing import Any

Json = dict[str, Any]

PACKAGE = Path(__file__).parent / "feedsite_client"
HEADER = "# Generated from the OpenAPI document by `make clients`. Do not edit.\n"
MODELS = '''"""What the calls return."""
from __future__ import annotations
from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal
from msgspec import Struct, field
from feedsite_client.pages import EndlessPage, Page

if TYPE_CHECKING:
{aliases}
else:  # A later server may send a value that is not listed here.
{plain_aliases}

{classes}'''
CALLS = '''"""One method for each operation."""
from datetime import datetime
from typing import Any
from msgspec import UNSET, UnsetType
from feedsite_client import models
from feedsite_client.caller import Caller
from feedsite_client.urls import post_segment, segment, tag_segment

class Calls(Caller):
{methods}'''
HAND_WRITTEN = {"stream", "ProblemDetails"}
# The document repeats a base's fields. As a subclass, a ForYouItem is accepted as an Item.
BASES = {"ForYouItem": "Item", "SavedWebhook": "WebhookStatus", "Suggestion": "Profile"}
SCALARS = {"boolean": "bool", "integer": "int", "null": "None", "number": "float", "string": "str"}


class Generator:
    def __init__(self, document: Json) -> None:
        self.paths: Json = document["paths"]
        self.shapes: Json = document["components"]["schemas"]
        self.enums = {frozenset(s["enum"]): name for name, s in self.shapes.items() if "enum" in s}

    def files(self) -> dict[str, str]:
        # Requests, which refuse unknown fields, become keyword arguments instead of classes.
        names = [
            name
            for name, shape in self.shapes.items()
            if not shape.keys() & {"enum", "additionalProperties"} and name not in HAND_WRITTEN
        ]
        names.sort(key=lambda name: (self.is_page(name), name in BASES))
        classes = "\n".join(map(self.model, names))
        methods = "\n".join(
            self.method(verb.upper(), path, operation)
            for path, operations in self.paths.items()
            for verb, operation in operations.items()
            if operation["operationId"] not in HAND_WRITTEN
        )
        aliases = [f"    {name} = Literal{sorted(values)}" for values, name in self.enums.items()]
        plain = [f"    {name} = str" for name in self.enums.values()]
        models = MODELS.format(
            aliases="\n".join(aliases), plain_aliases="\n".join(plain), classes=classes
        )
        return {"models.py": models, "calls.py": CALLS.format(methods=methods)}

    def is_page(self, name: str) -> bool:
        return "next" in self.shapes.get(name, {}).get("properties", {})

    def type_of(self, schema: Json, owner: str, field: str, module: str = "") -> str:
        match schema:
            case {"$ref": reference}:
                return module + str(reference).rpartition("/")[2]
            case {"anyOf": options}:
                return " | ".join(self.type_of(option, owner, field, module) for option in options)
            case {"enum": values}:
                name = field.title().replace("_", "")
                if name in ("Type", *self.enums.values()):
                    name = owner + name
                return f"{module}{self.enums.setdefault(frozenset(values), name)}"
            case {"type": "array", "items": items}:
                return f"list[{self.type_of(items, owner, field, module)}]"
            case {"type": "object", "additionalProperties": dict(values)}:
                return f"dict[str, {self.type_of(values, owner, field, module)}]"
            case {"type": "object"}:
                return "dict[str, Any]"
            case {"format": "date-time"}:
                return "datetime"
        return SCALARS[schema["type"]]

    def model(self, name: str) -> str:
        shape = self.shapes[name]
        fields, base, inherited = shape["properties"], BASES.get(name, "Struct"), set()
        if self.is_page(name):
            item = self.type_of(fields["items"]["items"], name, "items")
            page = "Page" if "anyOf" in fields["next"] else "EndlessPage"
            base, inherited = f"{page}[{item}]", {"items", "next"}
        elif name in BASES:
            inherited = set(self.shapes[base]["properties"])
        lines = docstring([describe(shape)], indent=4)
        for field, schema in fields.items():
            if field in inherited:
                continue
            kind, options = self.type_of(schema, name, field), []
            if field not in shape["required"]:
                kind, options = kind.removesuffix(" | None") + " | None", ["default=None"]
            if keyword.iskeyword(field):
                default = f" = field({', '.join([*options, f'name={field!r}'])})"
            else:
                default = " = None" if options else ""
            lines.append(f"    {identifier(field)}: {kind}{default}")
            lines += docstring([describe(schema)], indent=4)
        return "\n".join([f"class {name}({base}, kw_only=True):", *(lines or ["    pass"])])

    def method(self, verb: str, path: str, operation: Json) -> str:
        name = operation["operationId"]
        declared = {p["name"]: p for p in operation.get("parameters", ())}
        positional, named, notes, arguments = [], [], [], []

        def add(field: str, schema: Json, about: Json, default: str) -> str:
            kind = self.type_of(schema, name.title().replace("_", ""), field, "models.")
            kind = (kind + default).replace("None | UnsetType", "UnsetType | None")
            named.append(f"{identifier(field)}: {kind}")
            if describe(about) and field not in ("limit", "cursor", "include", "idempotency_key"):
                notes.append(f"{identifier(field)}: {describe(about)}")
            return f"{field!r}: {identifier(field)}"

        for field in re.findall(r"{(\w+)}", path):
            positional.append(f"{field}: str")
            is_post = "ext:" in declared[field]["schema"].get("pattern", "")
            quote = "post_segment" if is_post else "tag_segment" if field == "tag" else "segment"
            path = path.replace(f"{{{field}}}", f"{{{quote}({field})}}")

        fields: Json = {}
        match operation.get("requestBody", {}).get("content"):
            case {"application/json": {"schema": schema}}:
                shape = self.shapes[self.type_of(schema, name, "body")]
                fields, unset = shape["properties"], " | UnsetType = UNSET"
                body = [
                    add(f, s, s, "" if f in shape["required"] else unset) for f, s in fields.items()
                ]
                arguments.append(f"body={{{', '.join(body)}}}")
            case {"application/octet-stream": _}:
                positional.append("content: bytes")
                arguments.append("body=content")
        query = [
            add(field, p["schema"], p, "" if p.get("required") else " | None = None")
            for field, p in declared.items()
            if p["in"] == "query" and field not in fields
        ]
        if query:
            arguments.append(f"query={{{', '.join(query)}}}")
        if key := declared.get("Idempotency-Key"):
            add("idempotency_key", key["schema"], key, " | None = None")
            arguments.append("idempotency_key=self._key_or_new(idempotency_key)")
        if not operation["security"]:
            arguments.append("is_public=True")

        result = self.result(operation)
        request = ", ".join([repr(verb), "f" * ("{" in path) + repr(path), *arguments])
        if "cursor" in declared:
            statement = f"return self._list({result}, {request})"
        elif result.startswith("models."):
            statement = f"return self._fetch({result}, {request})"
        elif result == "None":
            statement = f"self._call({request})"
        else:
            statement = f"return self._call({request}).{'text' if result == 'str' else 'content'}"
        signature = ", ".join(["self", *positional, *["*"] * bool(named), *named])
        about = " ".join([f"{operation['summary']}.", *operation["description"].split()])
        lines = docstring([about, *notes], indent=8)
        return "\n".join([f"    def {name}({signature}) -> {result}:", *lines, " " * 8 + statement])

    def result(self, operation: Json) -> str:
        match operation["responses"][min(operation["responses"])].get("content"):
            case None:
                return "None"
            case {"application/json": {"schema": schema}}:
                return self.type_of(schema, "", "", "models.")
            case {"text/plain": _}:
                return "str"
        return "bytes"


def identifier(name: str) -> str:
    return f"{name}_" if keyword.iskeyword(name) else name


def describe(schema: Json) -> str:
    return str(schema.get("description") or schema.get("anyOf", [{}])[0].get("description", ""))


def docstring(paragraphs: list[str], *, indent: int) -> list[str]:
    """The first paragraph, and then a list of the others."""
    first, *rest = (text.replace("\\", "\\\\") for text in paragraphs)
    if not first:
        return []
    lines = textwrap.wrap(first, 94 - indent) + [""] * bool(rest)
    for text in rest:
        lines += textwrap.wrap(f"- {text}", 94 - indent, subsequent_indent="  ")
    text = "\n".join(lines) + "\n" * (len(lines) > 1)
    return [textwrap.indent(f'"""{text}"""', " " * indent)]


def render(document: Json) -> dict[Path, str]:
    """The text of each generated file."""
    rendered = {}
    for name, text in Generator(document).files().items():
        for step in (["check", "--select=I,F401", "--fix-only"], ["format"]):
            command = [sys.executable, "-m", "ruff", *step, f"--stdin-filename={PACKAGE / name}"]
            text = subprocess.check_output([*command, "--quiet"], input=text, encoding="utf-8")
        rendered[PACKAGE / name] = HEADER + text
    return rendered


if __name__ == "__main__":
    for path, text in render(json.load(sys.stdin.buffer)).items():
        path.write_text(text, encoding="utf-8")
