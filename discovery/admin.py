"""The console's screen of trending and struck tags."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse

from accounts.queries import BACKEND
from discovery.api.base import MAX_LISTED
from discovery.trends import tags
from moderation import queries
from moderation.admin.base import ListQuery, Screen
from moderation.models import StruckTag


@admin.register(StruckTag)
class TagScreen(Screen):
    def index(self, request: HttpRequest) -> HttpResponse:
        *_, page_request = ListQuery.read(request)
        return self.render(
            request,
            "tags",
            trending=tags.read(viewer=BACKEND, skipped=(), limit=MAX_LISTED),
            page=queries.page(page_request, StruckTag.objects.all()),
        )

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return settings.FEEDSITE_DISCOVERY and super().has_view_permission(request, obj)
