"""Pages of a list, and iterating over all of them."""

from collections.abc import Callable, Iterator
from typing import Generic, Self, TypeVar

from msgspec import Struct

T = TypeVar("T")


class Page(Struct, Generic[T], kw_only=True, dict=True):
    """One page of a list. A `for` loop goes over its items, and then those of all later pages."""

    items: list[T]
    """The items of this page alone."""
    next: str | None
    """The `cursor` of the next page. None only at the end."""

    def __iter__(self) -> Iterator[T]:
        for page in self.pages():
            yield from page.items

    def pages(self) -> Iterator[Self]:
        """This page and each later one, which is fetched when the loop reaches it."""
        page = self
        yield page
        while page.next is not None and not page._is_last():
            page = self._fetch(page.next)._continued_by(self._fetch)
            yield page

    def _is_last(self) -> bool:
        return False

    def _continued_by(self, fetch: Callable[[str], Self]) -> Self:
        # Not a field, so that a page can be compared, pickled and encoded as plain data.
        self._fetch: Callable[[str], Self] = fetch
        return self


class EndlessPage(Page[T], kw_only=True):
    """A page of a list that has no end. A loop stops at the first empty page."""

    next: str
    """The `cursor` for what comes after this page, now or later."""

    def _is_last(self) -> bool:
        return not self.items
