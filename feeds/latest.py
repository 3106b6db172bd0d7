"""Walking a feed newest first."""

from dataclasses import dataclass

from feeds import candidates as gather
from feeds import gate
from feeds.candidates import Candidates
from feeds.cursors import MAX_KNOWN, Checkpoint, Position
from feeds.gate import Viewer
from posts.sightings import Sighting

MAX_SCANNED = 10_000
"""A page ends early rather than look through more hidden posts than this."""
MAX_BATCH = 1_000


@dataclass(slots=True)
class Selection:
    sightings: list[Sighting]
    next: Position | None
    checkpoint: Checkpoint


def select(viewer: Viewer, position: Position, *, limit: int, own: bool = True) -> Selection:
    """Choose a page from the cheapest source that proves to be current."""
    candidates = gather.cached(viewer.id)
    while True:
        if candidates is None or not _reaches(candidates, position):
            candidates = _from_database(viewer, position, limit=limit)
        try:
            return _walk(viewer, position, candidates, limit=limit, own=own)
        except gate.Outdated:
            candidates = gather.rebuilt(viewer.id)
        except gate.OwnPostMissing:
            candidates = None


def _reaches(candidates: Candidates, position: Position) -> bool:
    # The first page's checkpoint may vouch for posts that Redis has not received yet, so a later
    # page trusts Redis only where it is known to be complete.
    return position.checkpoint is None or candidates.floor < position.before - 1 <= candidates.mark


def _batch_size(limit: int) -> int:
    return limit + limit // 2 + 2


def _from_database(viewer: Viewer, position: Position, *, limit: int) -> Candidates:
    def newest(count: int) -> Candidates:
        after, before = position.after, position.before
        return gather.from_database(viewer.id, after=after, before=before, count=count)

    candidates = newest(_batch_size(limit))
    # A checkpoint must list the posts above its mark, or the next poll would repeat them.
    if position.checkpoint is None and candidates.floor > max(candidates.mark, position.after):
        return newest(MAX_KNOWN)
    return candidates


def _walk(
    viewer: Viewer, position: Position, source: Candidates, *, limit: int, own: bool
) -> Selection:
    """Gate ever larger batches until one post more than the page has passed."""
    checkpoint = position.checkpoint or (position.news_since or Checkpoint()).advanced(source)
    kept: list[Sighting] = []
    size, scanned = _batch_size(limit), 0

    def stop_at(before: int) -> Selection:
        return Selection(
            kept[:limit], Position(before, position.news_since, checkpoint), checkpoint
        )

    while True:
        ahead = position.ahead(source)
        waiting = ahead.ids if own else ahead.ids[ahead.authors != viewer.id]
        batch = waiting[:size].tolist()
        only_news = position.news_since is not None
        kept += gate.admit(
            batch, viewer, source=source, limit=limit + 1 - len(kept), only_news=only_news
        )
        if len(kept) > limit:
            return stop_at(kept[limit - 1].id)
        exhausted = len(waiting) <= size
        if exhausted and source.floor <= position.after:
            return Selection(kept, None, checkpoint)
        before = source.floor + 1 if exhausted else batch[-1]
        scanned += size
        if scanned >= MAX_SCANNED:
            return stop_at(before)
        position = Position(before, position.news_since)
        size = min(size * 4, MAX_BATCH)
        if exhausted:
            source = gather.from_database(
                viewer.id, after=position.after, before=before, count=size
            )
