"""Reads an engagement log into a `History`, on which a ranker can be evaluated."""

import zlib
from collections import Counter
from collections.abc import Sequence
from typing import IO

import numpy as np

from core.errors import Problem
from feedsite.transfer import cells, times
from feedsite.transfer.columns import Columns
from feedsite.transfer.formats.reader import open_reader
from feedsite.transfer.options import DEFAULTS, ReadOptions
from feedsite.transfer.source import UnreadableFile
from ranking.learning.history import EVENT, PUBLISHED, History
from ranking.signals import Interaction

COLUMNS = Columns(
    required=("viewer", "author", "post", "post_time", "engagement_time", "kind"),
    ids=("viewer", "author", "post"),
    times=("post_time", "engagement_time"),
)
ACTS = {
    **dict.fromkeys(["like", "favourite", "favorite", "upvote"], Interaction.LIKE),
    **dict.fromkeys(["reply", "comment", "answer"], Interaction.REPLY),
    **dict.fromkeys(["repost", "share", "retweet", "reblog", "boost"], Interaction.REPOST),
    **dict.fromkeys(["hide", "dislike", "downvote"], Interaction.HIDE),
}


class EngagementLog:
    """An invalid row raises an error, because results for part of a log would mislead."""

    def __init__(self, file: IO[bytes], options: ReadOptions = DEFAULTS) -> None:
        self.unknown_kinds: Counter[str] = Counter()
        """Rows of these kinds count as likes."""
        self.early_rows = 0
        """The number of rows that are dated before their post. They are left out."""
        self._posts: dict[str, tuple[float, str]] = {}
        self._events: list[tuple[float, str, str, Interaction]] = []
        with open_reader(file, COLUMNS, options) as reader:
            self.unknown_columns = reader.unknown_names
            for line, record in reader.records():
                try:
                    self._add(record)
                except Problem as problem:
                    raise UnreadableFile(f"Line {line}: {problem.detail}") from None

    def history(self) -> History:
        # Ids and the order of rows may reveal which of two posts got engagement first, so posts
        # with the same time are ordered by a hash.
        names = sorted(self._posts, key=lambda p: (self._posts[p][0], zlib.crc32(p.encode()), p))
        rows = {name: row for row, name in enumerate(names)}
        handles = {author for _, author in self._posts.values()} | {e[1] for e in self._events}
        accounts = {handle: number for number, handle in enumerate(sorted(handles))}

        posts = np.zeros(len(names), dtype=PUBLISHED)
        posts["at"] = [self._posts[name][0] for name in names]
        posts["author"] = [accounts[self._posts[name][1]] for name in names]
        posts["subject"] = np.arange(len(names))
        events = sorted((at, accounts[who], rows[post], act) for at, who, post, act in self._events)
        return History(posts, np.array(events, dtype=EVENT), len(accounts))

    def _add(self, record: Sequence[str] | Problem) -> None:
        if isinstance(record, Problem):
            raise record
        viewer, author, post = map(_required, record[:3], COLUMNS.required)
        posted_at = times.parse_past_time(record[3], "post_time").timestamp()
        at = times.parse_past_time(record[4], "engagement_time").timestamp()
        if self._posts.setdefault(post, (posted_at, author)) != (posted_at, author):
            raise cells.invalid(
                "post", post, "which has another author or time on an earlier line."
            )
        if at < posted_at:
            self.early_rows += 1
            return
        kind = record[5].strip().lower()
        if kind not in ACTS:
            self.unknown_kinds[kind] += 1
        self._events.append((at, viewer, post, ACTS.get(kind, Interaction.LIKE)))


def _required(text: str, field: str) -> str:
    if name := cells.identifier(text, field):
        return name
    raise cells.invalid(field, text, "but every row needs one.")
