"""The home feed, as the API serves it."""

from typing import Annotated, cast

from msgspec import UNSET, Struct, UnsetType

from core.sealing import seal, unseal
from core.validation import described
from feeds import latest, metrics, ranked
from feeds.cursors import Bookmark, Checkpoint, Position
from feeds.gate import Viewer
from posts.hydration import Item, hydrate
from ranking.funnel import Explanation

MAX_NEW_COUNT = 100

_CURSOR = cast("type[Position | Bookmark]", Position | Bookmark)


class FeedPage(Struct):
    items: list[Item]
    next: Annotated[str | None, described("The `cursor` of the next page. Null only at the end.")]
    since: Annotated[str, described("Send it as `since` to get what arrives after this page.")]
    ranked: Annotated[bool, described("False if the page is newest first.")]
    explanations: Annotated[list[Explanation], described("Only with `explain`.")] | UnsetType = (
        UNSET
    )


def page(
    viewer: Viewer,
    *,
    limit: int,
    rank: bool = True,
    cursor: str | None = None,
    since: str | None = None,
    explain: bool = False,
) -> FeedPage:
    metrics.page.begin()
    start = _start(viewer, rank=rank, cursor=cursor, since=since)
    if isinstance(start, Position):
        selection = latest.select(viewer, start, limit=limit)
    else:
        selection = ranked.select(viewer, start, limit=limit, explain=explain)
    made = FeedPage(
        items=hydrate(selection.sightings),
        next=seal(selection.next, purpose=f"feed {viewer.id}") if selection.next else None,
        since=seal(selection.checkpoint, purpose=f"since {viewer.id}"),
        ranked=selection.ranked,
        explanations=selection.explanations if explain else UNSET,
    )
    metrics.page.end(asked_ranked=not isinstance(start, Position), ranked=made.ranked)
    return made


def _start(
    viewer: Viewer, *, rank: bool, cursor: str | None, since: str | None
) -> Position | Bookmark | None:
    """Return where the page starts. None is the top of a fresh ranking."""
    if cursor:
        return unseal(cursor, _CURSOR, purpose=f"feed {viewer.id}", field="cursor")
    if since:
        return Position(news_since=_checkpoint(since, viewer))
    return None if rank else Position()


def count_new(viewer: Viewer, *, since: str) -> int:
    """Count the posts by others that a poll would return."""
    position = Position(news_since=_checkpoint(since, viewer))
    return len(latest.select(viewer, position, limit=MAX_NEW_COUNT, own=False).sightings)


def _checkpoint(since: str, viewer: Viewer) -> Checkpoint:
    return unseal(since, Checkpoint, purpose=f"since {viewer.id}", field="since")
