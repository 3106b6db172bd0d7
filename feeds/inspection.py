"""Explaining why a post is or is not in a feed, with the rules that reads use. Read-only."""

from dataclasses import dataclass
from enum import Enum, auto

from core.db.sql import Statement
from core.models import Job
from core.outages import Outage
from feeds.read.definition import left_out_reason
from feeds.store import lists
from posts.actions import DELIVER_POST
from posts.visibility import hidden_reason
from posts.visible_posts import post_joins_sql


class Delivery(Enum):
    DELIVERED = auto()
    PULLED = auto()
    BELOW_FLOOR = auto()
    NOT_CACHED = auto()
    STALE = auto()
    REDIS_DOWN = auto()
    WAITING = auto()
    MISSING = auto()


@dataclass(frozen=True)
class Finding:
    """Exactly one field is set."""

    hidden: str | None = None
    """Why the viewer may not see the post at all."""
    left_out: str | None = None
    """Why a post that the viewer may see is not in the home feed."""
    delivery: Delivery | None = None
    """How a post that belongs in the feed gets there."""


_RULES = Statement(
    f"""
    SELECT reasons.* FROM accounts_account viewer, feeds_site, LATERAL (
        SELECT {hidden_reason()}, {left_out_reason()},
            p.author_id, generation, viewer.graph_version
        FROM {post_joins_sql("$post")}
    ) reasons WHERE viewer.id = $viewer
    """,
    viewer="int",
    post="bigint",
    ids="bigint[]",
)


def inspect(*, viewer: int, post: int) -> Finding:
    """Explain whether the post is in the viewer's feed. Both must exist."""
    [(hidden, left_out, author, *versions)] = _RULES.rows(viewer=viewer, post=post, ids="{}")
    if hidden:
        return Finding(hidden=hidden)
    if left_out:
        return Finding(left_out=left_out)
    try:
        return Finding(delivery=_delivery(viewer, post, author, versions))
    except Outage:
        return Finding(delivery=Delivery.REDIS_DOWN)


def _delivery(viewer: int, post: int, author: int, versions: list[int]) -> Delivery:
    # Check the outbox before Redis, so that a job that finishes in between does not look lost.
    is_queued = Job.objects.filter(kind=DELIVER_POST, subject=post).exists()
    [feed] = lists.read(lists.feed_keys([viewer]), renew=False)
    if feed is None:
        return Delivery.NOT_CACHED
    if [feed.generation, feed.graph_version] != versions:
        return Delivery.STALE
    if post in feed.entries["id"]:
        return Delivery.DELIVERED
    source = feed
    if author in feed.pulled:
        [own] = lists.read(lists.author_keys([author]), renew=False)
        if own is None or own.generation < feed.generation or post in own.entries["id"]:
            return Delivery.PULLED
        source = own
    if post <= source.floor:
        return Delivery.BELOW_FLOOR
    return Delivery.WAITING if is_queued or post > source.watermark else Delivery.MISSING
