import io
from collections.abc import Iterable
from typing import Any

import msgspec
from django.conf import settings
from django.contrib.auth.models import Group, User
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.utils import timezone

from accounts import queries as accounts
from accounts.models import Account
from feedsite.demo import community, moderator
from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS
from moderation.actions import report_post
from posts.models import Post

# This reaches the default FEEDSITE_PULL_ABOVE. More would make the demo slow to start.
_MAX_FANS = 50_000


class Command(BaseCommand):
    help = "Load a generated community, and print the id of an account with a full feed."
    requires_system_checks = []

    def handle(self, **options: Any) -> None:
        is_loaded = User.objects.filter(username=moderator.USERNAME).exists()
        # Before the demo is loaded, no account is the demo's, even if it has a member's id.
        others = Account.objects.all()
        if is_loaded:
            others = others.filter(erased_at=None).exclude(handle__in=community.members())
            others = others.exclude(handle__regex=community.FAN_PATTERN)
        if others.exists():
            raise CommandError(
                "This database holds accounts that are not the demo's. Use a separate database: "
                "set FEEDSITE_DATA to a new folder, and leave DATABASE_URL unset."
            )
        # Loading again would undo the unfollows of someone who is trying the demo.
        if not is_loaded:
            _load()
        self.stdout.write(community.READER)


@transaction.atomic
def _load() -> None:
    _import("accounts", community.accounts())
    # The members follow the star too, which takes it over the threshold for a pulled author.
    _import("follows", community.follows(fans=min(settings.FEEDSITE_PULL_ABOVE, _MAX_FANS)))
    now = timezone.now()
    posts = list(community.posts(until=now, site_url=settings.FEEDSITE_PUBLIC_URL))
    _import("posts", posts)
    _import("likes", community.likes(posts, until=now))
    _import("posts", community.reported_posts(until=now))
    for external_id, reporter, reason in community.reports():
        post = Post.objects.get(external_id=external_id)
        report_post(post.id, reporter=accounts.get(reporter), reason=reason)
    user = User.objects.create_user(moderator.USERNAME, password=None, is_staff=True)
    user.groups.add(Group.objects.get(name="Moderators"))


def _import(kind: str, rows: Iterable[community.Row]) -> None:
    file = io.BytesIO(msgspec.json.Encoder().encode_lines(rows))
    Importer(KINDS[kind]()).run(io.BufferedReader(file))
