"""The audit log."""

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from moderation import queries, search
from moderation.admin.screen import Listing, Screen
from moderation.models import AuditEntry


@admin.register(AuditEntry)
class LogScreen(Screen):
    def index(self, request: HttpRequest) -> HttpResponse:
        text, _, page_request = Listing.read(request)
        entries = queries.log()
        if text:
            involves = Q(target=search.account_id(text)) | Q(moderator=text)
            entries = entries.filter(search.about(text) | involves)
        return self.render(request, "log", page=queries.page(page_request, entries))
