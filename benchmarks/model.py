"""What each feed should hold, worked out in memory with none of the product's code."""

import gzip
import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

Edge = tuple[str, str]
"""A follower and a followee."""


class Post(NamedTuple):
    number: int
    """Counts up from the oldest post."""
    author: str

    @property
    def content(self) -> str:
        return f"Post number {self.number}"


class Model:
    def __init__(self) -> None:
        self.following: dict[str, set[str]] = {}
        self._posts: defaultdict[str, list[Post]] = defaultdict(list)
        self._post_count = 0

    @property
    def accounts(self) -> list[str]:
        return list(self.following)

    @property
    def follow_count(self) -> int:
        return sum(map(len, self.following.values()))

    def follow(self, *, follower: str, followee: str) -> None:
        self.following.setdefault(follower, set())
        self.following.setdefault(followee, set())
        if follower != followee:
            self.following[follower].add(followee)

    def publish(self, author: str) -> Post:
        self._post_count += 1
        post = Post(self._post_count, author)
        self._posts[author].append(post)
        return post

    def feed(self, viewer: str, *, depth: int) -> list[Post]:
        timelines = (reversed(self._posts[author]) for author in {viewer, *self.following[viewer]})
        return list(islice(heapq.merge(*timelines, reverse=True), depth))


def read_edges(file: Path) -> Iterator[Edge]:
    with gzip.open(file, "rt") if file.suffix == ".gz" else file.open() as lines:
        for line in lines:
            if line.strip() and not line.startswith("#"):
                follower, followee = line.split()
                yield follower, followee
