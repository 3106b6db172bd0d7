"""The report queue, and the screen on which one case is decided."""

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from core.paging import PageRequest
from moderation import queries, search
from moderation.admin import action_form
from moderation.admin.context import account_context, post_context
from moderation.admin.screen import EXCERPT, Listing, Screen
from moderation.models import Case, Report

REASONS_PER_ROW = 2


@admin.register(Case)
class QueueScreen(Screen):
    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<int:case_id>/", self.review, "review"),
            self.route("act/", action_form.act, "act"),
        ]

    def index(self, request: HttpRequest) -> HttpResponse:
        text, tab, page_request = Listing.read(request)
        among = search.about(text) if text else Q()
        if tab == "closed":
            page = queries.page(page_request, queries.cases().filter(among, outcome__isnull=False))
        else:
            page = queries.queue(page_request, among)
        reports = queries.latest_reports(page.items, each=REASONS_PER_ROW)
        rows = [(case, reports[case.id]) for case in page.items]
        return self.render(request, "queue", page=page, rows=rows)

    def review(self, request: HttpRequest, case_id: int) -> HttpResponse:
        case = get_object_or_404(queries.cases(), id=case_id)
        *_, page_request = Listing.read(request)
        reports = Report.objects.filter(case=case).select_related("reporter")
        following = queries.queue(PageRequest(1, case.urgency)).items
        if case.post:
            subject = post_context(case.post)
        else:
            subject = {"posts": search.list_posts(EXCERPT, author=case.account_id).items}
        return self.render(
            request,
            "review",
            title=f"Reported {'post' if case.post else 'account'}",
            case=case,
            page=queries.page(page_request, reports),
            following=following[0] if following else None,
            **subject,
            **account_context(case.account),
        )
