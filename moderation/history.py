"""The versions of reported posts: as each report found them, and as they were edited later."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from core import ids
from core.paging import PageRequest, Slice, cut
from moderation.models import Case, ModeratedAccount, Report, accounts_by_id
from posts import tags
from posts.models import Post, PostVersion


@dataclass(frozen=True)
class Version:
    number: int
    """Version 1 is the post as it was at its first report."""
    replaced_at: datetime | None
    content: str
    data: str
    media: list[dict[str, Any]]
    all_tags: list[str]
    mentioned: list[ModeratedAccount]


@dataclass(frozen=True)
class History:
    """Which versions a post has. A deleted post, or an erased account's, has no history."""

    post: Post
    replaced: list[int]
    """The keys of its earlier versions, oldest first."""

    @property
    def current(self) -> int:
        return len(self.replaced) + 1

    def number_at(self, report: Report) -> int:
        return bisect_right(self.replaced, report.post_version or 0) + 1


def of_posts(posts: Iterable[Post]) -> dict[int, History]:
    live = {post.id: post for post in posts if not (post.deleted_at or post.author.erased_at)}
    kept = PostVersion.objects.filter(post__in=[key for key in live if live[key].edited_at])
    replaced = defaultdict(list)
    for post, key in kept.order_by("replaced").values_list("post", "replaced"):
        if key < (live[post].version or 0):  # Or else the edit came after the post was read.
            replaced[post].append(key)
    return {key: History(post, replaced[key]) for key, post in live.items()}


def load(wanted: Sequence[tuple[History, Collection[int]]]) -> list[list[Version]]:
    """Return the versions with those numbers for each history, oldest first."""
    keys = [
        {n: (history.post.id, history.replaced[n - 1]) for n in numbers if n != history.current}
        for history, numbers in wanted
    ]
    kept = PostVersion.objects.filter(pk__in=[key for some in keys for key in some.values()])
    by_key = {row.pk: row for row in kept}
    rows: list[dict[int, Post | PostVersion]] = [
        {number: by_key[key] for number, key in some.items() if key in by_key} for some in keys
    ]
    for (history, numbers), found in zip(wanted, rows, strict=True):
        if history.current in numbers:
            found[history.current] = history.post
    accounts = accounts_by_id(
        account for found in rows for row in found.values() for account in row.mentions or ()
    )
    return [[_version(n, found[n], accounts) for n in sorted(found)] for found in rows]


def _version(
    number: int, row: Post | PostVersion, accounts: Mapping[int, ModeratedAccount]
) -> Version:
    return Version(
        number=number,
        replaced_at=ids.time_of(row.replaced) if isinstance(row, PostVersion) else None,
        content=row.content,
        data=row.data,
        media=row.media or [],
        all_tags=tags.of_post(row.content, row.tags),
        mentioned=[accounts[one] for one in row.mentions or () if one in accounts],
    )


def of_cases(
    cases: Sequence[Case], numbers: Callable[[Case, History], Collection[int]]
) -> dict[int, tuple[History, list[Version]]]:
    """Return the history and some versions of each case's post, by the case's id."""
    histories = of_posts(case.post for case in cases if case.post)
    known = [(case, histories[case.post_id]) for case in cases if case.post_id in histories]
    loaded = load([(history, numbers(case, history)) for case, history in known])
    return {case.id: (history, some) for (case, history), some in zip(known, loaded, strict=True)}


def earlier_versions(post: Post, page_request: PageRequest) -> Slice[Version]:
    """Return a page of the versions that edits have replaced, oldest first."""
    if (history := of_posts([post]).get(post.id)) is None:
        return Slice([])
    numbers = range((page_request.past or 0) + 1, history.current)[: page_request.lookahead]
    [versions] = load([(history, numbers)])
    return cut([(version.number, version) for version in versions], page_request)
