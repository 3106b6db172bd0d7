"""A newest-first page: gather, then select and gate until the page is full."""

from functools import partial

from feeds.read import gate, gather
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor, Selection
from feeds.read.viewer import Viewer
from posts.visible_posts import VisiblePost


def select_page(
    viewer: Viewer, position: LatestCursor, *, limit: int, own: bool = True
) -> Selection:
    fill = partial(_fill, viewer, position, limit=limit, own=own)
    return gather.with_candidates(viewer, position, fill, count=gate.batch_size(limit))


def _fill(
    viewer: Viewer, position: LatestCursor, gathered: Candidates, *, limit: int, own: bool
) -> Selection:
    """Gate batches of growing size until `limit + 1` posts pass, which proves a next page."""
    since_token, poll_since = position.since_token_at(gathered), position.poll_since
    kept: list[VisiblePost] = []
    size, scanned = gate.batch_size(limit), 0

    def stop_at(before: int) -> Selection:
        cursor = LatestCursor(before, poll_since, since_token, taken=position.taken)
        return Selection(kept[:limit], cursor, since_token)

    while True:
        remaining = position.remaining(gathered)
        if not own:
            remaining = remaining.where(abs(remaining.authors) != viewer.id)
        batch, authors = remaining.ids[:size], remaining.authors[:size]
        is_last = len(remaining.ids) <= size
        wanted, heads_known = limit + 1 - len(kept), len(viewer.heads.union(gathered.heads))
        kept += gate.admit(
            batch, authors, viewer, gathered, limit=wanted, for_poll=bool(poll_since)
        )
        if len(kept) > limit:
            return stop_at(kept[limit - 1].id)
        if is_last and gathered.floor <= position.after:
            return Selection(kept, None, since_token)
        before = gathered.floor + 1 if is_last else int(batch[-1])
        scanned += size
        if scanned >= gate.MAX_SCANNED:
            return stop_at(before)
        position = LatestCursor(before, poll_since, taken=position.taken)
        size = gate.next_batch_size(size)
        if is_last or len(viewer.heads) > heads_known:
            gathered = gather.from_database(viewer, position, count=size)
