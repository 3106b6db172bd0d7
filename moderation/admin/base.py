"""The base class of the console's screens, and the query string of their lists."""

import time
from collections.abc import Callable
from functools import wraps
from typing import Any

from django import forms
from django.contrib import admin
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from core.ids import MAX_ID
from core.paging import PageRequest
from moderation.admin import drafts
from moderation.admin.action_form import DURATIONS, PAUSE_SECONDS

PAGE_SIZE = 25
EXCERPT = PageRequest(5)
"""How many items of a related list a detail screen shows."""

View = Callable[..., HttpResponseBase]


class ListQuery(forms.Form):
    """The query string of a list."""

    q = forms.CharField(required=False)
    tab = forms.CharField(required=False)
    past = forms.IntegerField(required=False, min_value=1, max_value=MAX_ID)

    @classmethod
    def read(cls, request: HttpRequest) -> tuple[str, str, PageRequest]:
        """Return the search, the tab and the part of the list that are asked for."""
        form = cls(request.GET)
        if not form.is_valid():
            raise BadRequest(form.errors.as_text())
        asked = form.cleaned_data
        return asked["q"], asked["tab"], PageRequest(PAGE_SIZE, asked["past"])


class Screen(admin.ModelAdmin):  # type: ignore[type-arg]
    """An admin section without Django's default views, whose forms would bypass the actions."""

    def index(self, request: HttpRequest) -> HttpResponseBase:
        raise NotImplementedError

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.index, "changelist")]

    def route(self, pattern: str, view: View, name: str) -> URLPattern:
        @wraps(view)
        def guarded(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return view(request, **arguments)

        name = f"{self.opts.app_label}_{self.opts.model_name}_{name}"
        return path(pattern, self.admin_site.admin_view(guarded), name=name)

    def render(self, request: HttpRequest, template: str, **context: Any) -> TemplateResponse:
        shared = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": str(self.opts.verbose_name_plural).capitalize(),
            "durations": DURATIONS,
            "shown_at": str(time.time()),
            "pause_seconds": PAUSE_SECONDS,
            "draft": drafts.take(request),
        }
        return TemplateResponse(request, f"moderation/{template}.html", shared | context)

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.has_perm("moderation.view_console")

    def get_model_perms(self, request: HttpRequest) -> dict[str, bool]:
        return {"view": self.has_view_permission(request)}
