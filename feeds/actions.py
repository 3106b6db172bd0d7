"""Choosing between push and pull for an author, and making cached lists stale."""

from django.conf import settings
from django.db import transaction
from django.db.models import Func, Q

from accounts.actions import bump_graph_versions
from accounts.models import Account
from core.jobs import outbox
from feeds.models import PulledAuthor, Site
from social.queries import follower_batch

START_PULLING = outbox.JobKind("start_pulling", heavy=True, optional=True)

BATCH_SIZE = 1_000


def bump_generation() -> None:
    """Make every cached list stale."""
    Site.objects.update(generation=Func(1, function="draw_ids"))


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
    followers, next_position = follower_batch(author, past=position, size=BATCH_SIZE)
    bump_graph_versions(followers)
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
