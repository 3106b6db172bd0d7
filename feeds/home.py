"""The home feed, as the API serves it."""

from msgspec import Struct

from core.sealing import seal, unseal
from feeds import latest
from feeds.cursors import Checkpoint, Position
from feeds.gate import Viewer
from posts.hydration import Item, hydrate

MAX_NEW_COUNT = 100


class FeedPage(Struct):
    items: list[Item]
    next: str | None
    since: str
    ranked: bool


def page(
    viewer: Viewer, *, limit: int, cursor: str | None = None, since: str | None = None
) -> FeedPage:
    if cursor:
        position = unseal(cursor, Position, purpose=f"feed {viewer.id}", field="cursor")
    else:
        position = Position(news_since=_checkpoint(since, viewer) if since else None)
    selection = latest.select(viewer, position, limit=limit)
    return FeedPage(
        items=hydrate(selection.sightings),
        next=seal(selection.next, purpose=f"feed {viewer.id}") if selection.next else None,
        since=seal(selection.checkpoint, purpose=f"since {viewer.id}"),
        ranked=False,
    )


def count_new(viewer: Viewer, *, since: str) -> int:
    """Count the posts by others that a poll would return."""
    position = Position(news_since=_checkpoint(since, viewer))
    return len(latest.select(viewer, position, limit=MAX_NEW_COUNT, own=False).sightings)


def _checkpoint(since: str, viewer: Viewer) -> Checkpoint:
    return unseal(since, Checkpoint, purpose=f"since {viewer.id}", field="since")
