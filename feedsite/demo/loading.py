"""Loads the demo's community, and adds posts for the time that the demo was stopped."""

import io
from collections.abc import Iterable
from datetime import datetime, timedelta
from itertools import pairwise

import msgspec
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from accounts import queries as accounts
from accounts.models import Account
from core import ids
from feedsite.demo import bells, community, moderator, phrases, pictures, rounds
from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS
from moderation.actions import report_post
from posts.actions import publish
from posts.media import uploads
from posts.media.rules import UploadRequest
from posts.media.storage import storage
from posts.models import Post, Upload
from posts.rules import Draft
from ranking.refresh import refresh
from social.actions import follow
from social.models import Follow

# This reaches the default FEEDSITE_PULL_ABOVE. More would make the demo slow to start.
_MAX_FANS = 50_000
_DAY = timedelta(days=1)
_HISTORY = timedelta(weeks=1)
_QUIET = timedelta(hours=3)
_ROUNDS_PER_DAY = 3
_STALE_AFTER = timedelta(hours=18)
"""Trends count the last 24 hours."""
_NOTIFIED = timedelta(days=3)


def is_empty() -> bool:
    return not (Account.objects.exists() or User.objects.exists())


def began_as_demo() -> bool:
    """`load` makes both of these in one transaction, and only in an empty database."""
    has_moderator = User.objects.filter(username=moderator.USERNAME).exists()
    return has_moderator and _generated_posts().exists()


@transaction.atomic
def load() -> None:
    now = timezone.now()
    _import("accounts", community.accounts())
    _import("follows", community.follows(until=now))
    bells.notify_of_follows(Follow.objects.filter(since__gt=ids.first_at(now - _DAY)))
    _import("admins", community.admins())
    _import("posts", community.reported_posts(until=now))
    _add_rounds(range(rounds.IN_TEXTS), since=now - _HISTORY, until=now)
    for follower, followee in community.requests():
        follow(follower=accounts.get(follower), followee=accounts.get(followee))
    for external_id, reporter, reason in community.reports():
        post = Post.objects.get(external_id=external_id)
        report_post(post.id, reporter=accounts.get(reporter), reason=reason)
    for author, content, numbers, time in community.photo_posts(until=now):
        account = accounts.get(author)
        media_ids = [_upload(account, pictures.landscape_jpeg(number)) for number in numbers]
        publish(account, Draft(content=content, media_ids=media_ids, created_at=time))
    user = User.objects.create_user(moderator.USERNAME, password=None, is_staff=True)
    user.groups.add(Group.objects.get(name="Moderators"))
    refresh()
    # The fans come last, because the refresh reads every account. The members follow the star too,
    # which takes it over the threshold for a pulled author.
    _import("follows", community.fans(min(settings.FEEDSITE_PULL_ABOVE, _MAX_FANS), until=now))


@transaction.atomic
def catch_up() -> None:
    """Add up to a week of posts and likes, if the last ones are old. Nothing else is changed."""
    last_id, external_id = _generated_posts().values_list("id", "external_id").latest("id")
    now = timezone.now()
    gap = min(now - ids.time_of(last_id) - timedelta(seconds=1), _HISTORY)
    if gap > _STALE_AFTER:
        first = rounds.number_of(str(external_id)) + 1
        count = min(round(_ROUNDS_PER_DAY * gap / _DAY), rounds.IN_TEXTS)
        _add_rounds(range(first, first + count), since=now - gap, until=now)
        refresh()


def _generated_posts() -> QuerySet[Post]:
    by_members = Post.objects.filter(author__handle__in=community.members())
    return by_members.filter(external_id__regex=rounds.ID_PATTERN)


def _add_rounds(numbers: range, *, since: datetime, until: datetime) -> None:
    # Ranking prefers new posts, so a taste shows only if each topic has many of a similar age.
    # So the rounds get shorter, and the last one ends a while ago.
    span = until - since - _QUIET
    edges = [until - _QUIET - span * (left / len(numbers)) ** 3 for left in range(len(numbers) + 1)]
    added = []
    for number, (start, end) in zip(numbers, pairwise(reversed(edges)), strict=True):
        # A tag that was used yesterday would not trend.
        trend = until.toordinal() if until - start <= _DAY else None
        site_url = settings.FEEDSITE_PUBLIC_URL
        added.append(rounds.Round(number, start=start, end=end, trend=trend, site_url=site_url))
    _import("posts", (post for one in added for post in one.posts))
    _import("likes", (like for one in added for like in one.likes))
    recent = ids.first_at(max(since, until - _NOTIFIED))
    bells.notify_of_posts(_generated_posts().filter(id__gt=recent))


def _import(kind: str, rows: Iterable[community.Row]) -> None:
    """A visitor may have erased a member or made it private, so some rows may be refused."""
    file = io.BytesIO(msgspec.json.Encoder().encode_lines(rows))
    Importer(KINDS[kind]()).run(io.BufferedReader(file))


def _upload(owner: Account, jpeg: bytes) -> str:
    request = UploadRequest(content_type="image/jpeg", size=len(jpeg), alt=phrases.PICTURE_ALT)
    upload = Upload.objects.get(id=uploads.begin(owner.id, request).media_id)
    with storage() as files:
        files.save(upload.key, io.BytesIO(jpeg), upload.content_type)
    return upload.id
