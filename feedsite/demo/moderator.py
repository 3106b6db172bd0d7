"""The demo's moderator.

Its password exists only in the environment of one run of `feedsite up --demo`, and only such a run
installs this backend. So neither the password nor a session made with it works on a site that is
started without `--demo`, even if the demo was killed.
"""

from typing import Any

from django.conf import settings
from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Model
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare

USERNAME = "demo-moderator"
_MAY_ALSO_SEE = {"ranking.view_ranker", "monitoring.view_sample"}
"""The rankers and the dashboard, which other moderators do not see."""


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

    def get_all_permissions(
        self, user_obj: User | AnonymousUser, obj: Model | None = None
    ) -> set[str]:
        granted = super().get_all_permissions(user_obj, obj)
        return granted | _MAY_ALSO_SEE if user_obj.username == USERNAME else granted
