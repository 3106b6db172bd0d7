"""Paging by key, for lists whose rows each have a distinct id to sort on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class PageRequest:
    """The part of a list that a caller asks for."""

    limit: int
    past: int | None = None
    """The key of the last row that the caller already has."""
    filters: Mapping[str, Any] = field(default_factory=dict)

    @property
    def lookahead(self) -> int:
        """One row more than the page, to tell whether the list goes on."""
        return self.limit + 1


@dataclass(frozen=True, slots=True)
class Slice(Generic[T]):
    items: list[T]
    last_key: int | None = None
    """Where the next page starts, or None at the end of the list."""


def cut(keyed: Sequence[tuple[int, T]], page_request: PageRequest) -> Slice[T]:
    """Make a page of up to `page_request.lookahead` rows and their keys."""
    page = keyed[: page_request.limit]
    return Slice([item for _, item in page], page[-1][0] if len(keyed) > len(page) else None)
