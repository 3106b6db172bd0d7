"""Choosing between push and pull for an author, and making cached lists stale."""

from collections.abc import Sequence
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Func, Q, Sum

from accounts.actions import bump_graph_versions
from accounts.models import Account
from core.jobs import outbox
from feeds.models import PulledAuthor, Site
from posts.actions import HISTORY_ADDED
from social.models import Follow
from social.queries import follower_batch

START_PULLING = outbox.JobKind("start_pulling", heavy=True, optional=True)

BATCH_SIZE = 1_000
MAX_STALE_AT_ONCE = 20_000
"""An import that reaches more feeds than this bumps the generation, which is then cheaper."""


def bump_generation() -> None:
    """Make every cached list stale."""
    Site.objects.update(generation=Func(1, function="draw_ids"))


def make_stale(*, authors: Sequence[int], timelines: Sequence[int], limit: int) -> int:
    """Make the lists stale that lack imported posts. Hold the authors' and timelines' locks.

    Return how much of `limit` was used. If more feeds than that are reached, all become stale.
    """
    counts = Account.objects.filter(id__in=timelines).aggregate(
        followers=Sum("follower_count", default=0)
    )
    reach: int = counts["followers"] + len(authors)
    if reach > limit:
        bump_generation()
        return limit
    followers, _ = follower_batch(timelines, past=0, size=limit)
    # Waiting for a follower could deadlock: a live write may hold it and wait for a timeline.
    unlocked = Account.objects.filter(id__in=followers).select_for_update(
        skip_locked=True, no_key=True
    )
    free = set(unlocked.values_list("id", flat=True))
    bump_graph_versions([*authors, *timelines, *free])
    if busy := [follower for follower in followers if follower not in free]:
        transaction.on_commit(partial(bump_graph_versions, busy))
        # The jobs do the same if this process ends right after its commit.
        followed = Follow.objects.filter(follower__in=busy, followee__in=timelines)
        for timeline in followed.values_list("followee", flat=True).distinct():
            outbox.record_once(HISTORY_ADDED, timeline)
    return reach


def make_followers_stale(timeline: int, position: int) -> int | None:
    """Make the feeds of one batch of a timeline's followers stale."""
    followers, next_position = follower_batch([timeline], past=position, size=BATCH_SIZE)
    bump_graph_versions(followers)
    return next_position


def rebalance(author: int, *, followers: int, still_pushed: bool | None) -> None:
    """Switch an author between push and pull if needed. `still_pushed` is None if not pulled."""
    if still_pushed is None and followers > settings.FEEDSITE_PULL_ABOVE:
        # Pushing continues until every follower's cached feed has been made stale.
        defaults = {"still_pushed": True}
        _, created = PulledAuthor.objects.get_or_create(account_id=author, defaults=defaults)
        if created:
            outbox.record(START_PULLING, author)
    elif still_pushed is False and followers < settings.FEEDSITE_PUSH_BELOW:
        # Feeds keep pulling until their next rebuild, and the merge drops the duplicates.
        PulledAuthor.objects.filter(account_id=author, still_pushed=False).delete()


def start_pulling(author: int, position: int) -> int | None:
    """Make one batch of followers' feeds stale, and stop pushing after the last."""
    next_position = make_followers_stale(author, position)
    if next_position is None:
        PulledAuthor.objects.filter(account_id=author).update(still_pushed=False)
    return next_position


@transaction.atomic
def rebalance_authors() -> None:
    """Switch every author above the threshold to pull at once. This makes all lists stale."""
    already_pulled = Q(id__in=PulledAuthor.objects.values("account"))
    authors = Account.objects.filter(
        ~already_pulled, follower_count__gt=settings.FEEDSITE_PULL_ABOVE
    )
    if rows := [PulledAuthor(account=author, still_pushed=False) for author in authors.only("id")]:
        PulledAuthor.objects.bulk_create(rows, ignore_conflicts=True)
        bump_generation()
