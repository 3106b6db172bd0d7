"""What every call of discovery shares."""

from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from django.conf import settings
from msgspec import Struct
from rest_framework.request import Request

from accounts.auth import ApiView
from accounts.queries import BACKEND
from core.errors import NotFound
from core.http.schema import Tag
from core.sealing import seal, unseal
from discovery.rules import STRANGER

T = TypeVar("T")

DISCOVERY = Tag(
    "discovery",
    "Posts and accounts beyond the viewer's follows. "
    "The server key alone is given only what a stranger may find.",
)
TURNED_OFF = {404: "no_such_call"}
"""Every call lists this among its refusals."""
MAX_LISTED = 100
"""The most trends or suggestions that all pages together give."""


class Served(Struct, array_like=True):
    """The cursor of a short list whose order changes: what earlier pages gave, and the filter."""

    ids: list[int] = []
    kind: str | None = None


class _Identified(Protocol):
    @property
    def id(self) -> int: ...


Listed = TypeVar("Listed", bound=_Identified)


class DiscoveryView(ApiView):
    """A call that does not exist on a site that has turned discovery off."""

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        if not settings.FEEDSITE_DISCOVERY:
            raise NotFound("no_such_call", "This site has turned discovery off.")
        super().initial(request, *args, **kwargs)

    @property
    def finder(self) -> int:
        """The viewer whose results these are. A backend may show its own to any visitor."""
        return STRANGER if self.viewer == BACKEND else self.viewer

    def position(self, shape: type[T]) -> T | None:
        """Return what the request's cursor holds, if it has one."""
        cursor = self.query.get("cursor")
        return unseal(cursor, shape, purpose=self._purpose, field="cursor") if cursor else None

    def cursor_for(self, position: object) -> str:
        return seal(position, purpose=self._purpose)

    def page_after(
        self, served: Served, read: Callable[[int], list[Listed]]
    ) -> tuple[list[Listed], str | None]:
        """Return a page and the next cursor. `read` gives up to so many that were not served."""
        room = MAX_LISTED - len(served.ids)
        limit = min(self.query.limit(), room)
        found = read(min(limit + 1, room))
        if len(found) <= limit:
            return found, None
        page = found[:limit]
        return page, self.cursor_for(Served(served.ids + [one.id for one in page], served.kind))

    @property
    def _purpose(self) -> str:
        return f"{self.request.path} {self.viewer}"
