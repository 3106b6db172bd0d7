"""The demo's moderator.

Its password lives only in the environment of one run of `feedsite up --demo`, and only such a run
installs the backend that knows it. So however that run ends, neither the password nor a session
made with it opens a site that is started without `--demo`.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import Group, User
from django.db import transaction
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

USERNAME = "demo-moderator"


def exists() -> bool:
    return User.objects.filter(username=USERNAME).exists()


@transaction.atomic
def create() -> None:
    user = User.objects.create_user(USERNAME, password=None, is_staff=True)
    user.groups.add(Group.objects.get(name="Moderators"))


class Backend(ModelBackend):
    def authenticate(
        self,
        request: HttpRequest | None,
        username: str | None = None,
        password: str | None = None,
        **kwargs: Any,
    ) -> User | None:
        expected = settings.FEEDSITE_DEMO_PASSWORD
        if username == USERNAME and password and constant_time_compare(password, expected):
            return User.objects.filter(username=USERNAME, is_active=True).first()
        return None
