"""What each feed should hold, computed in memory with none of the product's code."""

import gzip
import heapq
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import Any

FOLD_SECONDS = 24 * 3600

Edge = tuple[str, str]
"""An account, and the one that it follows, blocks or mutes."""


@dataclass(eq=False)
class Post:
    number: int
    """Counts up from the oldest post."""
    author: str
    time: float
    original: "Post | None" = None
    has_picture: bool = False
    group: str | None = None
    quoted: "Post | None" = None
    is_edited: bool = False
    likers: set[str] = field(default_factory=set)
    reposts: dict[str, "Post"] = field(default_factory=dict)

    @property
    def content(self) -> str:
        return "" if self.original else f"Post number {self.number}"

    @property
    def timeline(self) -> str:
        return self.group or self.author

    @property
    def subject(self) -> "Post":
        return self.original or self


class Model:
    def __init__(self) -> None:
        self.following: dict[str, set[str]] = {}
        self.groups: set[str] = set()
        self.posts: list[Post] = []
        self._timelines: defaultdict[str, list[Post]] = defaultdict(list)
        self._blocked_or_muted: set[Edge] = set()

    @property
    def accounts(self) -> list[str]:
        return [name for name in self.following if name not in self.groups]

    @property
    def follow_count(self) -> int:
        return sum(map(len, self.following.values()))

    def follow(self, *, follower: str, followee: str) -> None:
        self.following.setdefault(follower, set())
        self.following.setdefault(followee, set())
        if follower != followee:
            self.following[follower].add(followee)

    def mute(self, account: str, target: str) -> None:
        self._blocked_or_muted.add((account, target))

    def block(self, account: str, target: str) -> None:
        self.mute(account, target)
        self.mute(target, account)

    def publish(self, author: str, *, age: float = 0, **fields: Any) -> Post:
        post = Post(len(self.posts) + 1, author, round(time.time() - age, 3), **fields)
        self.posts.append(post)
        self._timelines[post.timeline].append(post)
        if post.original:
            post.original.reposts[author] = post
        return post

    def shows(self, post: Post, *, to: str) -> bool:
        return not {(to, post.author), (to, post.subject.author)} & self._blocked_or_muted

    def feed(self, viewer: str, *, depth: int) -> list[Post]:
        sources = {viewer, *self.following[viewer]}

        def passes(post: Post) -> bool:
            return post.timeline in sources and self.shows(post, to=viewer)

        def is_folded(post: Post) -> bool:
            related = [post.original, *post.original.reposts.values()] if post.original else []
            return any(
                other.number < post.number and post.time - other.time < FOLD_SECONDS
                for other in filter(passes, related)
            )

        timelines = (reversed(self._timelines[author]) for author in sources)
        posts = heapq.merge(*timelines, key=lambda post: post.number, reverse=True)
        return list(islice((p for p in posts if passes(p) and not is_folded(p)), depth))


def read_edges(file: Path) -> Iterator[Edge]:
    with gzip.open(file, "rt") if file.suffix == ".gz" else file.open() as lines:
        for line in lines:
            if line.strip() and not line.startswith("#"):
                follower, followee = line.split()
                yield follower, followee
