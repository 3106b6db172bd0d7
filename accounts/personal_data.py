"""All of one account's own data, as one JSON object that is streamed a batch at a time.

Each app adds its fields, in its `user_data` module.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet
from msgspec import Struct, defstruct
from msgspec.json import encode

from accounts.models import Account
from core import ids
from core.http.schema import add_example
from core.validation import Time

BATCH_SIZE = 1_000
CHUNK_BYTES = 2**16

Record = dict[str, Any]
Batches = Iterator[list[Record]]


class Field(NamedTuple):
    shape: Any
    read: Callable[[Account], object]
    """Returns the field's value, or `Batches` if the field is a list."""
    example: object = []


fields: dict[str, Field] = {}


class Dated(Struct):
    created_at: Time


def shape() -> type[Struct]:
    """Return the type of the whole export, for the OpenAPI document."""
    types = [(name, field.shape) for name, field in fields.items()]
    order = "Each list is oldest first, except `notifications`."
    whole = defstruct("PersonalData", types, namespace={"__doc__": order})
    add_example(whole, {name: field.example for name, field in fields.items()})
    return whole


def export(account: Account) -> Iterator[bytes]:
    chunk = bytearray()
    for piece in _pieces(account):
        chunk += piece
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _pieces(account: Account) -> Iterator[bytes]:
    for index, (name, field) in enumerate(fields.items()):
        yield (b"," if index else b"{") + encode(name) + b":"
        value = field.read(account)
        if not isinstance(value, Iterator):
            yield encode(value)
            continue
        yield b"["
        for number, batch in enumerate(value):
            yield b"," * bool(number) + encode(batch)[1:-1]
        yield b"]"
    yield b"}"


def in_batches(rows: "QuerySet[Any, Any]", key: str) -> Batches:
    """Page by key, so that no transaction stays open while a slow client reads."""
    last = 0
    while batch := list(rows.filter(**{f"{key}__gt": last}).order_by(key)[:BATCH_SIZE]):
        last = batch[-1][key]
        yield batch


def with_created_at(rows: "QuerySet[Any, Any]", to_record: Callable[[Record], Record]) -> Batches:
    for batch in in_batches(rows, "since"):
        yield [{"created_at": ids.time_of(row.pop("since")), **to_record(row)} for row in batch]
