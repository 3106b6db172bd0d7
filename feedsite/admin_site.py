"""The admin's name, the order of its menu, its error pages, and how it hashes passwords."""

from collections.abc import Callable
from functools import wraps
from http import HTTPStatus
from typing import Any

from axes.apps import AppConfig as AxesConfig
from django.contrib import admin
from django.contrib.admin import apps
from django.contrib.auth.hashers import PBKDF2PasswordHasher
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render

from core.concurrency import in_thread

_APPS = ["moderation", "monitoring", "ranking", "notifications"]
_SCREENS = ["Case", "ModeratedPost", "ModeratedAccount", "StruckTag", "Inspection"]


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

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        """Show a view's refusals as pages that have the admin's header and menu."""

        @wraps(view)
        def with_error_pages(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            try:
                response: HttpResponseBase = view(request, *args, **kwargs)
            except Http404:
                detail = "There is no such page. What it showed may have been erased."
                return self._error_page(request, HTTPStatus.NOT_FOUND, detail)
            except PermissionDenied:
                detail = "You do not have the permission for this."
                return self._error_page(request, HTTPStatus.FORBIDDEN, detail)
            except BadRequest as error:
                detail = f"This address cannot be read: {error}"
                return self._error_page(request, HTTPStatus.BAD_REQUEST, detail)
            return response

        return super().admin_view(with_error_pages, cacheable)

    def _error_page(self, request: HttpRequest, status: HTTPStatus, detail: str) -> HttpResponse:
        page = self.each_context(request) | {"title": status.phrase.capitalize(), "detail": detail}
        return render(request, "admin/error.html", page, status=status)


class AdminConfig(apps.AdminConfig):
    default_site = "feedsite.admin_site.Site"


class LoginsConfig(AxesConfig):
    """django-axes, under a name that says what its screens show."""

    verbose_name = "Logins"


class PasswordHasher(PBKDF2PasswordHasher):
    """Django's default, in a thread, so that a login stops no other request."""

    def encode(self, password: str, salt: str, iterations: int | None = None) -> str:
        return in_thread(super().encode, password, salt, iterations)
