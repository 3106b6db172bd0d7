"""Puts the demo's community into the database, by way of the importer."""

import io
from collections.abc import Iterable

import msgspec
from django.conf import settings
from django.db import transaction
from django.utils import timezone

from accounts import queries as accounts
from accounts.models import Account
from feedsite.demo import community, moderator
from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS
from moderation.actions import report_post
from posts.models import Post

# Enough to pass the default threshold. A higher one would make the demo slow to start.
_MOST_FANS = 50_000


def has_other_accounts() -> bool:
    """Before the load every account is someone else's, even one with a member's id."""
    if not is_loaded():
        return Account.objects.exists()
    others = Account.objects.filter(erased_at=None).exclude(handle__in=community.members())
    return others.exclude(handle__regex=community.FAN_PATTERN).exists()


def is_loaded() -> bool:
    return moderator.exists()


@transaction.atomic
def load() -> None:
    """With the members who follow it too, the star has enough followers to be pulled."""
    _import("accounts", community.accounts())
    _import("follows", community.follows(fans=min(settings.FEEDSITE_PULL_ABOVE, _MOST_FANS)))
    now = timezone.now()
    posts = list(community.posts(until=now, site_url=settings.FEEDSITE_PUBLIC_URL))
    _import("posts", posts)
    _import("likes", community.likes(posts, until=now))
    _import("posts", community.nuisances(until=now))
    for external_id, reporter, reason in community.reports():
        post = Post.objects.get(external_id=external_id)
        report_post(post.id, reporter=accounts.get(reporter), reason=reason)
    moderator.create()


def _import(kind: str, rows: Iterable[community.Row]) -> None:
    file = io.BytesIO(msgspec.json.Encoder().encode_lines(rows))
    Importer(KINDS[kind]()).run(io.BufferedReader(file))
