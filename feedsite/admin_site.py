"""The admin's name, the order of its menu, and how it hashes passwords."""

from typing import Any

from django.contrib import admin
from django.contrib.admin import apps
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.http import HttpRequest

from core.concurrency import in_thread

_APPS = ["moderation", "monitoring", "ranking"]
_SCREENS = ["Case", "ModeratedPost", "ModeratedAccount", "Inspection"]


def _position(name: str, first: list[str]) -> int:
    return first.index(name) if name in first else len(first)


class Site(admin.AdminSite):
    site_header = site_title = "feedsite"
    site_url = None
    index_title = "Home"
    index_template = "moderation/index.html"

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        menu = super().get_app_list(request, app_label)
        for app in menu:
            app["models"].sort(key=lambda model: _position(model["object_name"], _SCREENS))
        return sorted(menu, key=lambda app: _position(app["app_label"], _APPS))


class AdminConfig(apps.AdminConfig):
    default_site = "feedsite.admin_site.Site"


class PasswordHasher(PBKDF2PasswordHasher):
    """Django's default, in a thread, so that a login stops no other request."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        return in_thread(super().encode, password, salt, iterations)
