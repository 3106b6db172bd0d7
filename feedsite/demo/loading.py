"""Puts the demo's community into the database, by way of the importer."""

import io
from collections.abc import Iterable

import msgspec
from django.conf import settings
from django.utils import timezone

from accounts.models import Account
from feedsite.demo import community
from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS
from posts.models import Post

# Enough to pass the default threshold. A higher one would make the demo slow to start.
_MOST_FANS = 50_000


def has_other_accounts() -> bool:
    others = Account.objects.exclude(handle__in=community.members())
    return others.exclude(handle__regex=community.FAN_PATTERN).exists()


def is_loaded() -> bool:
    posts = Post.objects.filter(external_id__startswith=community.POST_PREFIX)
    return posts.count() >= community.POST_COUNT


def load() -> None:
    """With the members who follow it too, the star has enough followers to be pulled."""
    _import("accounts", community.accounts())
    _import("follows", community.follows(fans=min(settings.FEEDSITE_PULL_ABOVE, _MOST_FANS)))
    _import("posts", community.posts(until=timezone.now()))


def _import(kind: str, rows: Iterable[community.Row]) -> None:
    file = io.BytesIO(msgspec.json.Encoder().encode_lines(rows))
    Importer(KINDS[kind]()).run(io.BufferedReader(file))
