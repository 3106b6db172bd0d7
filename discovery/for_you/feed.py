"""A page of For You, which takes its posts from one or more windows."""

import time
from contextlib import suppress
from typing import Annotated, Literal

import numpy as np
from django.conf import settings
from msgspec import Struct
from msgspec.structs import asdict, replace

from core.db.sql import int_array
from core.ids import MAX_ID
from core.outages import Outage
from core.redis.cache import cache_store
from core.sealing import seal, unseal
from core.validation import described
from discovery.for_you import site_posts
from discovery.for_you.rules import GATE
from discovery.for_you.shown import MAX_SHOWN, Shown
from discovery.for_you.windows import Maker, Window
from feeds.read import gather, sessions
from feeds.read.candidates import Candidates
from feeds.read.cursors import LatestCursor
from feeds.read.orders import unpack_flags
from feeds.read.viewer import Viewer
from feeds.store.lists import Entries
from posts.hydration import hydrate
from posts.items import Item
from posts.visible_posts import VisiblePost
from ranking import diversity, funnel, impressions, interest_store, viewer_store
from ranking.impressions import Kind

MAX_WINDOWS = 20
"""A page ends early rather than open more."""
MAX_REJECTIONS = 100
"""How many of a page's rejected posts are remembered, so that later rankings put them last."""

Reason = Literal["following", "similar", "popular"]


class ForYouItem(Item, kw_only=True, gc=False):
    """A post, and why it is in For You."""

    reason: Reason


class ForYouPage(Struct):
    items: list[ForYouItem]
    next: Annotated[str | None, described("The `cursor` of the next page. Null only at the end.")]
    ranked: Annotated[bool, described("False if the page was ordered without a scorer.")]


class Cursor(Struct, array_like=True, frozen=True):
    before: int | None = None
    """The window has the site's posts below this id. None for the first window."""
    own: bool = False
    """Whether the viewer's own posts are wanted, as they are if nobody else has any."""
    shown: bytes = b""
    authors: tuple[int, ...] = ()
    graph_version: int = 0
    session: int = 0
    """0 if the window must be made again. Otherwise the rest describes the saved order."""
    done: bytes = b""
    is_similar: bytes = b""
    ranked: bool = True
    floor: int = 0
    sweep: int = 0
    """An index of `site_posts.EACH_IN_SWEEP`."""
    left_familiar: bool = False
    with_familiar: bool = False
    """After the last sweep, the windows start again for the posts that the viewer knows well."""


def page(viewer: Viewer, *, limit: int, cursor: str | None, author_data: bool) -> ForYouPage:
    purpose = f"for you {viewer.id}"
    start = unseal(cursor, Cursor, purpose=purpose, field="cursor") if cursor else Cursor()
    selection = _Selection(viewer, start, limit=limit)
    next_cursor = selection.fill()
    items = hydrate(selection.posts, author_data=author_data)
    return ForYouPage(
        items=[
            ForYouItem(**asdict(item), reason=selection.reasons[int(item.id)]) for item in items
        ],
        next=seal(next_cursor, purpose=purpose) if next_cursor else None,
        ranked=selection.ranked,
    )


class _SourceBarred(Exception):
    """The window was made from an account that has since been blocked, muted or closed."""


class _Selection:
    def __init__(self, viewer: Viewer, start: Cursor, *, limit: int) -> None:
        self.posts: list[VisiblePost] = []
        self.reasons: dict[int, Reason] = {}
        self.ranked = True
        self._viewer, self._at, self._shown = viewer, start, Shown(start.shown)
        self._limit = min(limit, MAX_SHOWN - len(self._shown))
        self._maker = Maker(
            viewer, self._shown, start.graph_version, left_familiar=start.left_familiar
        )
        self._rejected: list[int] = []

    def fill(self) -> Cursor | None:
        """Open windows until one has a post left over. Return where the next page starts."""
        for _ in range(MAX_WINDOWS):
            try:
                window, has_more = self._resume() or self._open()
            except _SourceBarred:
                viewer_store.drop([self._viewer.id])
                self._at = replace(self._at, session=0)
                continue
            if has_more:
                return self._finish(window)
            at, last_sweep = replace(self._at, session=0), len(site_posts.EACH_IN_SWEEP) - 1
            if window.floor:
                self._at = replace(at, before=window.floor)
            elif at.sweep < last_sweep:
                self._at = replace(at, before=MAX_ID, sweep=at.sweep + 1)
            elif self._maker.left_familiar and not at.with_familiar:
                self._at = replace(at, before=None, sweep=0, with_familiar=True)
            elif self._shown or at.own:
                self._finish(None)
                return None
            else:
                self._at = replace(at, before=MAX_ID, own=True, with_familiar=True)
        return self._finish(None)

    def _resume(self) -> tuple[Window, bool] | None:
        at, order = self._at, None
        with suppress(Outage):
            order = sessions.load(self._viewer.id, at.session) if at.session else None
        if order is None:
            self._at = replace(at, session=0)
            return None
        order, sources = order[order["id"] != 0], order["author"][order["id"] == 0]
        done, is_similar = (unpack_flags(flags, len(order)) for flags in (at.done, at.is_similar))
        return self._take(Window(order, done, is_similar, at.ranked, at.floor, sources), None)

    def _open(self) -> tuple[Window, bool]:
        at = self._at
        if at.before:
            window = self._maker.below(
                at.before, own=at.own, sweep=at.sweep, with_familiar=at.with_familiar
            )
            return self._take(window, None)
        viewer = self._viewer.id
        with cache_store().prefetching(
            sessions.seen_command(viewer),
            viewer_store.command(viewer),
            interest_store.command(viewer),
            site_posts.COMMAND,
        ):
            return gather.with_candidates(
                self._viewer,
                LatestCursor(),
                lambda home: self._take(
                    self._maker.first(home, floor=MAX_ID, with_familiar=at.with_familiar), home
                ),
                count=min(settings.FEEDSITE_FEED_CAP, funnel.MAX_CANDIDATES),
            )

    def _take(self, window: Window, home: Candidates | None) -> tuple[Window, bool]:
        followed: set[int] = set()
        subjects: set[int] = set()
        sources = int_array(window.sources.tolist())

        def admit(batch: Entries, limit: int) -> list[VisiblePost]:
            rows = GATE.admit(batch["id"], self._viewer, home, limit=limit, sources=sources)
            if rows and rows[0][-1]:
                raise _SourceBarred
            followed.update(row[0] for row in rows if row[-2])
            return [VisiblePost(*row[:-2]) for row in rows]

        def is_repeat(post: VisiblePost) -> bool:
            repeats = post.subject in subjects or post.subject in self._shown
            subjects.add(post.subject)
            return repeats

        taken, has_more = window.take(
            admit,
            shown=self._authors(),
            on_page=len(self.posts),
            page_size=self._limit,
            is_repeat=is_repeat,
        )
        similar = set(window.order["id"][window.is_similar & window.done].tolist())
        for post in taken:
            self._shown.add(post.subject)
            self.reasons[post.id] = (
                "following"
                if post.id in followed
                else "similar"
                if post.id in similar
                else "popular"
            )
        self.posts += taken
        self.ranked &= window.ranked or not taken
        self._rejected += window.rejected
        return window, has_more

    def _authors(self) -> list[int]:
        return [*self._at.authors, *(post.author for post in self.posts)]

    def _finish(self, window: Window | None) -> Cursor | None:
        """Record the page, and save the window if the next page continues it."""
        at, is_last = self._at, len(self._shown) >= MAX_SHOWN
        session, new_order = 0, None
        if window and not is_last:
            session, new_order = (
                (at.session, None) if at.session else (time.time_ns(), window.saved())
            )
        seen = impressions.records(Kind.SERVED, [post.id for post in self.posts])
        seen += impressions.records(Kind.REJECTED_ELSEWHERE, self._rejected[:MAX_REJECTIONS])
        with suppress(Outage):  # The next page then finds no session, and makes the window again.
            sessions.remember(self._viewer.id, seen=seen, session=session, order=new_order)
        if is_last:
            return None
        authors = tuple(self._authors()[-diversity.MAX_RUN :])
        cursor = Cursor(
            at.before,
            at.own,
            self._shown.packed(),
            authors,
            self._maker.graph_version,
            sweep=at.sweep,
            left_familiar=self._maker.left_familiar,
            with_familiar=at.with_familiar,
        )
        if window is None:
            return cursor
        return replace(
            cursor,
            session=session,
            done=np.packbits(window.done).tobytes(),
            is_similar=np.packbits(window.is_similar).tobytes(),
            ranked=window.ranked,
            floor=window.floor,
        )
