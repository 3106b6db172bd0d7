"""Makes each change both to a running site and to its model, and checks the site by the model."""

import csv
import logging
import re
import time
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import zip_longest
from pathlib import Path
from random import Random
from typing import Any

from benchmarks.checks import WrongAnswer, expect
from benchmarks.client import FEED, PAGE_SIZE, Client
from benchmarks.model import Edge, Model, Post, read_edges
from benchmarks.site import Site
from benchmarks.stores import Stores

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Imported:
    rows: int
    seconds: float
    """For the whole command, with its start-up."""


@dataclass
class Driver:
    site: Site
    stores: Stores
    scratch: Path
    random: Random
    model: Model = field(default_factory=Model)
    published: list[int] = field(default_factory=list)
    """The ids of the posts made over HTTP."""

    def import_follows(self, edges: Iterable[Edge]) -> Imported:
        file = self.scratch / "follows.txt"
        with file.open("w") as lines:
            lines.writelines(f"{follower} {followee}\n" for follower, followee in edges)
        return self.import_edge_list(file)

    def import_edge_list(self, file: Path) -> Imported:
        rows, known = 0, self.model.follow_count
        for follower, followee in read_edges(file):
            self.model.follow(follower=follower, followee=followee)
            rows += 1
        return self._import("follows", file, rows=rows, new=self.model.follow_count - known)

    def import_posts(self, authors: Sequence[str]) -> Imported:
        """Give the site its history: a post by each of these in turn, one a second until now."""
        ages = range(len(authors), 0, -1)
        posts = [self.model.publish(who, age=age) for who, age in zip(authors, ages, strict=True)]
        return self.import_history(posts)

    def import_history(self, posts: Sequence[Post]) -> Imported:
        """Import posts that the model has already."""
        rows = [
            (
                *(post.number, post.author, post.content, post.time),
                post.original and post.original.number,
                f"https://pictures.example/{post.number}.jpg" if post.has_picture else None,
                post.group,
                post.quoted and post.quoted.number,
                post.time + 0.5 if post.is_edited else None,
            )
            for post in posts
        ]
        header = "id,author,content,created_at,repost_of,media,to,quote_of,edited_at"
        return self._import_table("posts", header, rows)

    def import_groups(self, groups: Sequence[str]) -> Imported:
        self.model.groups.update(groups)
        return self._import_table("accounts", "id,kind", [(group, "group") for group in groups])

    def import_likes(self, likes: Sequence[tuple[str, Post]]) -> Imported:
        for account, post in likes:
            post.likers.add(account)
        rows = {(account, post.number) for account, post in likes}
        return self._import_table("likes", "account,post", sorted(rows))

    def import_blocks(self, edges: Sequence[Edge]) -> Imported:
        for edge in edges:
            self.model.block(*edge)
        return self._import_table("blocks", "account,target", edges)

    def import_mutes(self, edges: Sequence[Edge]) -> Imported:
        for edge in edges:
            self.model.mute(*edge)
        return self._import_table("mutes", "account,target", edges)

    def publish(self, authors: Iterable[str]) -> float:
        """Post as each of these in turn, and return the seconds until all were delivered."""
        started = time.perf_counter()
        with closing(Client(self.site)) as client:
            for author in authors:
                self.published.append(client.publish(author, self.model.publish(author).content))
        self.stores.wait_for_delivery()
        return time.perf_counter() - started

    def sample(self, count: int) -> list[str]:
        accounts = self.model.accounts
        return self.random.sample(accounts, min(count, len(accounts)))

    def read_feeds(self, viewers: Sequence[str], *, depth: int = PAGE_SIZE) -> None:
        """Read each feed over HTTP, which also warms it, and compare it with the model."""
        logger.info("Reading %s feeds to a depth of %d", f"{len(viewers):,}", depth)
        with closing(Client(self.site)) as client:
            for viewer in viewers:
                served = [_item_fields(item) for item in client.feed(viewer, depth=depth)]
                expected = [
                    _post_fields(post, viewer, self.model)
                    for post in self.model.feed(viewer, depth=depth)
                ]
                for place, (found, wanted) in enumerate(zip_longest(served, expected), start=1):
                    if found != wanted:
                        raise WrongAnswer(f"Item {place} for {viewer} is {found}, not {wanted}.")

    def open_ranked(self, viewers: Sequence[str]) -> None:
        """Read each ranked first page, which warms its features, and require it to be ranked."""
        logger.info("Opening %s ranked feeds", f"{len(viewers):,}")
        with closing(Client(self.site)) as client:
            for viewer in viewers:
                page = client.call("GET", FEED, account=viewer)
                expect(page["ranked"], f"The page of {viewer} is not ranked.")

    def read_ranked(self, viewers: Sequence[str]) -> None:
        """Page each ranked feed to its end, and require exactly the model's posts."""
        depth = len(self.model.posts) + 1
        with closing(Client(self.site)) as client:
            for viewer in viewers:
                served = map(_item_fields, client.feed(viewer, order="ranked", depth=depth))
                expected = (
                    _post_fields(post, viewer, self.model)
                    for post in self.model.feed(viewer, depth=depth)
                )
                expect(
                    Counter(served) == Counter(expected), f"The ranked feed of {viewer} is wrong."
                )

    def expect_delivered(self, *, to: Sequence[str]) -> None:
        """Require these accounts' lists in Redis to hold every published post."""
        for account, held in self.stores.cached_feeds(to):
            missing = set(self.published) - held
            expect(not missing, f"The cached feed of {account} lacks posts {sorted(missing)}.")

    def audit(self, *, live_feeds: int) -> int:
        """Require `feedsite audit` to pass, and return how many lists it checked."""
        # An audit skips stale lists, and posts above the delivery watermark.
        self.stores.wait_for_watermark(max(self.published, default=0))
        done = self.site.run("audit", check=False)
        expect(done.returncode == 0, f"The audit failed:\n{done.stdout[-1_000:]}{done.stderr}")
        checked = _count_of("cached lists", done.stdout)
        expect(checked >= live_feeds, f"The audit checked {checked} lists of {live_feeds}.")
        return checked

    def _import_table(self, kind: str, header: str, rows: Sequence[Sequence[object]]) -> Imported:
        file = self.scratch / f"{kind}.csv"
        with file.open("w", newline="") as lines:
            csv.writer(lines).writerows([header.split(","), *rows])
        return self._import(kind, file, rows=len(rows), new=len(rows))

    def _import(self, kind: str, file: Path, *, rows: int, new: int) -> Imported:
        logger.info("Importing %s %s", f"{rows:,}", kind)
        started = time.perf_counter()
        summary = self.site.run("import", kind, file).stdout
        seconds = time.perf_counter() - started
        expect(_count_of("added", summary) == new, f"{new:,} rows were new, but: {summary}")
        self.stores.checkpoint()
        return Imported(rows, seconds)


def _post_fields(post: Post, viewer: str, model: Model) -> tuple[object, ...]:
    subject, quoted = post.subject, post.subject.quoted
    return (
        *(post.author, subject.content, subject.has_picture, subject.timeline, subject.is_edited),
        *(len(subject.likers), len(subject.reposts), viewer in subject.likers),
        quoted.content if quoted and model.shows(quoted, to=viewer) else None,
    )


def _item_fields(item: dict[str, Any]) -> tuple[object, ...]:
    subject: dict[str, Any] = item["repost_of"] or item
    # A baseline may be from before groups, edits and quotes.
    subject = {"to": [subject["author"]["id"]], "edited_at": None, "quote": None, **subject}
    return (
        *(item["author"]["id"], subject["content"], bool(subject["media"]), *subject["to"]),
        bool(subject["edited_at"]),
        *(subject["counts"]["likes"], subject["counts"]["reposts"], subject["viewer"]["liked"]),
        subject["quote"] and subject["quote"]["content"],
    )


def _count_of(what: str, summary: str) -> int:
    [count] = re.findall(rf"([\d,]+) {what}", summary)
    return int(count.replace(",", ""))
