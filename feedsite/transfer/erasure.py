"""Erasing an account: hidden at once, then removed a batch at a time by an outbox job."""

from collections.abc import Callable
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.db.models import Model
from django.utils import timezone

from accounts import erased
from accounts import queries as accounts
from accounts.actions import revoke_tokens
from accounts.models import Account
from core import outbox
from core.sql import Statement
from feeds import lists, sessions
from feeds.models import PulledAuthor
from moderation.actions import forget_account
from posts import actions as posts
from posts import engagement, hydration
from posts.media import upkeep
from posts.models import Hide, IdempotencyKey, Post, Save
from ranking import viewer_store
from ranking.models import Activity, Affinity
from social import edges
from social.models import Block, Follow, FollowRequest, Mute

BATCH_SIZE = 500
SECOND_PASS_AFTER = timedelta(seconds=30)
"""By then, any write that was under way at the moment of erasure has ended."""

_END_FOLLOWS = Statement(
    edges.removal("(SELECT * FROM unnest($followers, $followees))"),
    followers="int[]",
    followees="int[]",
)


@transaction.atomic
def erase(account: Account) -> None:
    """Hide an account, end its tokens, and leave the rest to a worker."""
    revoke_tokens(account)
    Account.objects.filter(id=account.id, erased_at=None).update(
        erased_at=timezone.now(), name="", avatar_url=None, data="{}"
    )
    upkeep.review_account(account.id)
    outbox.record(outbox.Kind.ERASE_ACCOUNT, account.id)
    outbox.record(outbox.Kind.SWEEP_ERASED, account.id, delay=SECOND_PASS_AFTER)


def erase_next(account: int, step: int) -> int | None:
    next_step = sweep_next(account, step)
    if next_step is None:
        erased.finish(account)
    return next_step


def sweep_next(account: int, step: int) -> int | None:
    """Remove one batch, staying at a step for as long as it finds any."""
    for number in range(step, len(_STEPS)):
        if _STEPS[number](account):
            return number
    _forget(account)
    return None


def _delete_posts(account: int, *, replies: bool) -> int:
    live = Post.objects.filter(author_id=account, deleted_at=None, reply_to__isnull=not replies)
    accounts.lock(account)
    batch = list(live.values_list("id", flat=True)[:BATCH_SIZE])
    hydration.drop_bodies(batch)
    return posts.tombstone(batch)


def _end_follows(side: str, account: int) -> int:
    pairs = Follow.objects.filter(**{side: account}).values_list("pk", flat=True)[:BATCH_SIZE]
    if pairs:
        followers, followees = map(list, zip(*pairs, strict=True))
        accounts.lock(*followers, *followees)
        _END_FOLLOWS.run(followers=followers, followees=followees)
    return len(pairs)


def _delete_rows(model: type[Model], column: str, account: int) -> int:
    rows = model._default_manager
    batch = rows.filter(**{column: account}).values_list("pk", flat=True)[:BATCH_SIZE]
    return rows.filter(pk__in=list(batch)).delete()[0]


_STEPS: list[Callable[[int], int]] = [
    partial(_end_follows, "follower"),
    partial(_end_follows, "followee"),
    lambda account: engagement.remove_likes_by(account, at_most=BATCH_SIZE),
    partial(_delete_posts, replies=True),
    partial(_delete_posts, replies=False),
    lambda account: posts.hash_external_ids([account], at_most=BATCH_SIZE),
    *(partial(_delete_rows, model, "account") for model in (Save, Hide, IdempotencyKey)),
    *(
        partial(_delete_rows, model, column)
        for model in (FollowRequest, Block, Mute)
        for column in ("account", "target")
    ),
    partial(_delete_rows, Affinity, "viewer"),
]


def _forget(account: int) -> None:
    forget_account(account)
    Activity.objects.filter(account_id=account).delete()
    PulledAuthor.objects.filter(account_id=account).delete()
    lists.drop(lists.feed_keys([account]) + lists.author_keys([account]))
    sessions.drop(account)
    viewer_store.drop([account])
    hydration.drop_author(account, version=Account.objects.get(id=account).version)
