"""The home feed, as the API serves it.

    gather -> score -> select -> gate -> hydrate

`select_page` runs the first four stages, and repeats select and gate until the page is full.
"""

from typing import Annotated, cast

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from core.sealing import seal, unseal
from core.validation import described
from feeds import metrics
from feeds.queries import NO_FILTER, FeedFilter
from feeds.read import latest, ranked
from feeds.read.cursors import LatestCursor, RankedCursor, SinceToken
from feeds.read.viewer import Viewer
from posts.hydration import hydrate
from posts.items import Item
from ranking.funnel import Explanation

MAX_NEW_COUNT = 100

_CURSOR = cast("type[LatestCursor | RankedCursor]", LatestCursor | RankedCursor)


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
    only: FeedFilter = NO_FILTER,
    explain: bool = False,
    author_data: bool = False,
) -> FeedPage:
    started = metrics.begin_page()
    start = _start(viewer, rank=rank, cursor=cursor, since=since)
    viewer.only = (start.only or NO_FILTER) if start and cursor else only
    if isinstance(start, LatestCursor):
        selection = latest.select_page(viewer, start, limit=limit)
    else:
        selection = ranked.RankedPage(viewer, limit, explain).select_page(start)
    if selection.next and viewer.only != NO_FILTER:
        selection.next = replace(selection.next, only=viewer.only)
    made = FeedPage(
        items=hydrate(selection.visible_posts, author_data=author_data),
        next=seal(selection.next, purpose=f"feed {viewer.id}") if selection.next else None,
        since=seal(selection.since_token, purpose=f"since {viewer.id}"),
        ranked=selection.ranked,
        explanations=selection.explanations if explain else UNSET,
    )
    metrics.end_page(started, asked_ranked=not isinstance(start, LatestCursor), ranked=made.ranked)
    return made


def count_new(viewer: Viewer, *, since: str, only: FeedFilter) -> int:
    """Count the posts by others that a poll would return."""
    viewer.only = only
    position = LatestCursor(poll_since=read_since(since, viewer))
    return len(latest.select_page(viewer, position, limit=MAX_NEW_COUNT, own=False).visible_posts)


def _start(
    viewer: Viewer, *, rank: bool, cursor: str | None, since: str | None
) -> LatestCursor | RankedCursor | None:
    """Return where the page starts. None means the first page of a new ranking."""
    if cursor:
        return unseal(cursor, _CURSOR, purpose=f"feed {viewer.id}", field="cursor")
    if since:
        return LatestCursor(poll_since=read_since(since, viewer))
    return None if rank else LatestCursor()


def read_since(since: str, viewer: Viewer) -> SinceToken:
    return unseal(since, SinceToken, purpose=f"since {viewer.id}", field="since")
