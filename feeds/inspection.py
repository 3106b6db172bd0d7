"""Explaining why a post is or is not in a feed, with the rules that reads use. Read-only."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from django.db.models import Q

from accounts.queries import is_active
from core.db.sql import Statement, int_array
from core.models import Job
from core.outages import Outage
from feeds.read import aggregates
from feeds.read.definition import left_out_reason
from feeds.store import lists
from feeds.store.lists import CachedList
from posts import timelines
from posts.actions import DELIVER_POST, HISTORY_ADDED
from posts.models import Post
from posts.visibility import hidden_reason, is_open
from posts.visible_posts import post_joins_sql
from social.models import Follow, FollowRequest
from social.relations import blocks, follows, mutes


class Delivery(Enum):
    DELIVERED = auto()
    PULLED = auto()
    BELOW_FLOOR = auto()
    NOT_CACHED = auto()
    STALE = auto()
    REDIS_DOWN = auto()
    OWN_POST = auto()
    WAITING = auto()
    BACKDATED = auto()
    MISSING = auto()


class TimelineState(Enum):
    """How the viewer stands to one of a post's timelines. The first that applies is given."""

    INACTIVE = auto()
    BLOCKING = auto()
    BLOCKED = auto()
    CLOSED = auto()
    NOT_FOLLOWED = auto()
    MUTED = auto()
    FOLLOWED = auto()


@dataclass(frozen=True)
class Finding:
    """Exactly one of the first three fields is set."""

    hidden: str | None = None
    """Why the viewer may not see the post at all."""
    left_out: str | None = None
    """Why a post that the viewer may see is not in the home feed."""
    delivery: Delivery | None = None
    """How a post that belongs in the feed gets there."""
    through: int | None = None
    """A post in the feed that shows it: its aggregate's head, a repost, or a repost's original."""
    timelines: Mapping[int, TimelineState] = field(default_factory=dict)
    """Its timelines, if they are the reason."""
    requested: Sequence[int] = ()
    """The accounts that the viewer waits to follow, if the lack of that follow is the reason."""


_RULES = Statement(
    f"""
    SELECT reasons.* FROM accounts_account viewer, feeds_site, LATERAL (
        WITH {aggregates.AGGREGATES}
        SELECT {hidden_reason()}, {left_out_reason()}, (SELECT head FROM aggregates),
            generation, viewer.graph_version
        FROM {post_joins_sql("$post")}
    ) reasons WHERE viewer.id = $viewer
    """,
    viewer="int",
    post="bigint",
    ids="bigint[]",
    **aggregates.PARAMETER_TYPES,
)
_TIMELINES = Statement(
    f"""
    SELECT t.id, CASE
        WHEN NOT {is_active("t")} THEN 'INACTIVE'
        WHEN {blocks("$viewer", "t.id")} THEN 'BLOCKING'
        WHEN {blocks("t.id", "$viewer")} THEN 'BLOCKED'
        WHEN NOT {is_open("t", audience="p.audience")} THEN 'CLOSED'
        WHEN NOT {follows("$viewer", "t.id")} THEN 'NOT_FOLLOWED'
        WHEN {mutes("$viewer", "t.id")} THEN 'MUTED'
        ELSE 'FOLLOWED'
    END FROM posts_post p, accounts_account t WHERE p.id = $post AND t.id = ANY(p.timelines)
    ORDER BY array_position(p.timelines, t.id)
    """,
    viewer="int",
    post="bigint",
)
_FIRST_IN_FEED = Statement(
    f"""
    SELECT found.id FROM accounts_account viewer, LATERAL (
        WITH {aggregates.AGGREGATES}
        SELECT candidate AS id FROM unnest($ids) candidate WHERE EXISTS (
            SELECT FROM {post_joins_sql("candidate")}
            WHERE coalesce({hidden_reason()}, {left_out_reason()}) IS NULL OFFSET 0
        ) LIMIT 1
    ) found WHERE viewer.id = $viewer
    """,
    viewer="int",
    ids="bigint[]",
    **aggregates.PARAMETER_TYPES,
)
_HEADS = Statement(
    f"""
    SELECT head FROM accounts_account viewer, LATERAL (
        WITH {aggregates.AGGREGATES} SELECT head FROM aggregates
    ) found WHERE viewer.id = $viewer
    """,
    viewer="int",
    **aggregates.PARAMETER_TYPES,
)


def inspect(*, viewer: int, post: int) -> Finding:
    """Explain whether the post is in the viewer's feed. Both must exist."""
    [(hidden, left_out, head, *versions)] = _RULES.rows(
        viewer=viewer, post=post, ids=[], marked=[post], heads=[], types=None
    )
    row = Post.objects.get(id=post)
    if hidden or left_out:
        finding = (
            _why_hidden(viewer, row, hidden) if hidden else _why_left_out(viewer, row, left_out)
        )
        through = head if finding.left_out == "aggregated" else _other_form_in_feed(viewer, row)
        return replace(finding, through=through)
    try:
        return Finding(delivery=_delivery(viewer, row, versions))
    except Outage:
        return Finding(delivery=Delivery.REDIS_DOWN)


def _why_hidden(viewer: int, post: Post, reason: str) -> Finding:
    causes = [post]
    if reason.startswith("parent_"):
        # A repost of a reply has two parents: the reply, and the first post of its thread.
        parent = Post.objects.get(id=post.repost_of_id or post.reply_to_id or 0)
        causes = [parent, *Post.objects.filter(id=parent.reply_to_id or 0)]
    if reason.endswith("no_open_timeline"):
        states = _states(viewer, causes[-1].id)
        return Finding(hidden=reason, timelines=states, requested=_requested(viewer, list(states)))
    if reason.endswith("followers_only"):
        authors = [cause.author_id for cause in causes]
        return Finding(hidden=reason, requested=_requested(viewer, authors))
    return Finding(hidden=reason)


def _why_left_out(viewer: int, post: Post, reason: str) -> Finding:
    if reason != "not_followed":
        return Finding(left_out=reason)
    states = _states(viewer, post.id)
    return Finding(
        left_out="timeline_muted" if TimelineState.MUTED in states.values() else reason,
        timelines=states,
        requested=_requested(viewer, timelines.ids_of(post)),
    )


def _requested(viewer: int, among: Sequence[int]) -> list[int]:
    requests = FollowRequest.objects.filter(account=viewer, target__in=among)
    return list(requests.order_by("target").values_list("target", flat=True))


def _other_form_in_feed(viewer: int, post: Post) -> int | None:
    """Return the post's original, or a repost of the same post, if one belongs in the feed."""
    original = post.repost_of_id or post.id
    followed = Follow.objects.filter(follower=viewer).values_list("followee", flat=True)
    reposts = Post.objects.filter(
        repost_of=original, deleted_at=None, author__in=[viewer, *followed]
    )
    ids = [original, *sorted(reposts.values_list("id", flat=True))]
    found: int | None = _FIRST_IN_FEED.value(
        viewer=viewer, ids=ids, marked=[original], heads=[], types=None
    )
    return found


def heads_hold(viewer: int, feed: CachedList) -> bool:
    """Return whether each of a list's heads still stands for its aggregate, as the gate asks."""
    if not feed.heads:
        return True
    found = _HEADS.rows(viewer=viewer, marked=[], heads=int_array(feed.heads), types=None)
    return set(feed.heads) <= {head for (head,) in found}


def _states(viewer: int, post: int) -> dict[int, TimelineState]:
    rows = _TIMELINES.rows(viewer=viewer, post=post)
    return {timeline: TimelineState[state] for timeline, state in rows}


def _delivery(viewer: int, post: Post, versions: list[int]) -> Delivery:
    # Check the outbox before Redis, so that a job that finishes in between does not look lost.
    on = timelines.ids_of(post)
    jobs = Q(kind=DELIVER_POST, subject=post.id)
    if post.imported:
        jobs = Q(kind=HISTORY_ADDED, subject__in=on, set_aside=False)
    is_queued = Job.objects.filter(jobs).exists()
    [feed] = lists.read(lists.feed_keys([viewer]), renew=False)
    if feed is None:
        return Delivery.NOT_CACHED
    if [feed.generation, feed.graph_version] != versions or not heads_hold(viewer, feed):
        return Delivery.STALE
    if post.id in feed.entries["id"]:
        return Delivery.DELIVERED
    sources = [feed]
    for timeline in feed.pulled.keys() & on:
        [own] = lists.read(lists.author_keys([timeline]), renew=False)
        if own is None or not feed.can_pull(timeline, own) or post.id in own.entries["id"]:
            return Delivery.PULLED
        sources.append(own)
    if post.id <= max(source.floor for source in sources):
        return Delivery.BELOW_FLOOR
    if post.author_id == viewer and post.id > feed.watermark:
        return Delivery.OWN_POST
    if post.imported:
        return Delivery.BACKDATED if is_queued else Delivery.MISSING
    is_recent = post.id > min(source.watermark for source in sources)
    return Delivery.WAITING if is_queued or is_recent else Delivery.MISSING
