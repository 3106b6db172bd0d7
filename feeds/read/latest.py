"""Walking a feed newest first: gather, then select and gate until the page is full."""

from functools import partial

from feeds.read import gate, gather
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor, Selection
from feeds.read.viewer import Viewer
from posts.visible_posts import VisiblePost


def walk(viewer: Viewer, position: LatestCursor, *, limit: int, own: bool = True) -> Selection:
    fill = partial(_fill, viewer, position, limit=limit, own=own)
    return gather.with_candidates(viewer.id, position, fill, count=gate.batch_size(limit))


def _fill(
    viewer: Viewer, position: LatestCursor, gathered: Candidates, *, limit: int, own: bool
) -> Selection:
    """Gate ever larger batches until one post more than the page has passed."""
    since_token, news_since = position.since_token_at(gathered), position.news_since
    kept: list[VisiblePost] = []
    size, scanned = gate.batch_size(limit), 0

    def stop_at(before: int) -> Selection:
        return Selection(kept[:limit], LatestCursor(before, news_since, since_token), since_token)

    while True:
        batch, is_last = _select(position.ahead(gathered), size, but_by=0 if own else viewer.id)
        wanted = limit + 1 - len(kept)
        kept += gate.admit(batch, viewer, gathered, limit=wanted, only_news=bool(news_since))
        if len(kept) > limit:
            return stop_at(kept[limit - 1].id)
        if is_last and gathered.floor <= position.after:
            return Selection(kept, None, since_token)
        before = gathered.floor + 1 if is_last else batch[-1]
        scanned += size
        if scanned >= gate.MAX_SCANNED:
            return stop_at(before)
        position, size = LatestCursor(before, news_since), gate.next_batch_size(size)
        if is_last:
            gathered = gather.from_database(viewer.id, position, count=size)


def _select(candidates: Candidates, size: int, *, but_by: int) -> tuple[list[int], bool]:
    """Return the newest ids, bar one author's, and whether they are the last."""
    ids = candidates.ids[candidates.authors != but_by] if but_by else candidates.ids
    return ids[:size].tolist(), len(ids) <= size
