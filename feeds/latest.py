"""Walking a feed newest first."""

from dataclasses import dataclass, field
from functools import partial

from feeds import candidates as gather
from feeds import gate, sources
from feeds.candidates import Candidates
from feeds.cursors import Bookmark, Checkpoint, Position
from feeds.gate import Viewer
from posts.sightings import Sighting
from ranking.funnel import Explanation


@dataclass(slots=True)
class Selection:
    sightings: list[Sighting]
    next: Position | Bookmark | None
    checkpoint: Checkpoint
    ranked: bool = False
    explanations: list[Explanation] = field(default_factory=list)


def select(viewer: Viewer, position: Position, *, limit: int, own: bool = True) -> Selection:
    walk = partial(_walk, viewer, position, limit=limit, own=own)
    return sources.consume(viewer.id, position, walk, count=gate.batch_size(limit))


def _walk(
    viewer: Viewer, position: Position, source: Candidates, *, limit: int, own: bool
) -> Selection:
    """Gate ever larger batches until one post more than the page has passed."""
    checkpoint = position.checkpoint_at(source)
    kept: list[Sighting] = []
    size, scanned = gate.batch_size(limit), 0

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
        if scanned >= gate.MAX_SCANNED:
            return stop_at(before)
        position = Position(before, position.news_since)
        size = gate.next_batch_size(size)
        if exhausted:
            source = gather.from_database(
                viewer.id, after=position.after, before=before, count=size
            )
