"""The console's screens for cases, posts, accounts and the audit log."""

from typing import Any

from django.contrib import admin
from django.db.models import Q
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from core.errors import Problem
from core.paging import PageRequest
from moderation import queries, search
from moderation.admin import action_form
from moderation.admin.base import EXCERPT, ListQuery, Screen
from moderation.models import AuditEntry, Case, ModeratedAccount, ModeratedPost, Report
from posts.media import serving
from social.models import Block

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
        text, tab, page_request = ListQuery.read(request)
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
        *_, page_request = ListQuery.read(request)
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


@admin.register(ModeratedPost)
class PostScreen(Screen):
    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<int:post_id>/", self.detail, "detail"),
            self.route("file/<path:key>", self.file, "file"),
        ]

    def index(self, request: HttpRequest) -> HttpResponse:
        text, tab, page_request = ListQuery.read(request)
        page = search.find_posts(text, page_request, taken_down=tab == "taken_down")
        return self.render(request, "posts", page=page)

    def detail(self, request: HttpRequest, post_id: int) -> HttpResponse:
        post = get_object_or_404(search.all_posts(), id=post_id)
        return self.render(
            request,
            "post",
            title=f"Post {post.id}",
            cases=queries.page(EXCERPT, queries.cases().filter(post=post)).items,
            **post_context(post),
            **account_context(ModeratedAccount.objects.get(id=post.author_id)),
        )

    def file(self, request: HttpRequest, key: str) -> HttpResponseBase:
        """Serve an upload, even while its post is hidden."""
        try:
            content, content_type = serving.copy_for_moderator(key)
        except Problem as problem:
            return HttpResponse(problem.detail, "text/plain", problem.status)
        headers = {"Content-Security-Policy": "sandbox"}
        return FileResponse(content, content_type=content_type, headers=headers)


@admin.register(ModeratedAccount)
class AccountScreen(Screen):
    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:account_id>/", self.detail, "detail")]

    def index(self, request: HttpRequest) -> HttpResponse:
        text, tab, page_request = ListQuery.read(request)
        page = search.find_accounts(text, page_request, suspended=tab == "suspended")
        return self.render(request, "accounts", page=page)

    def detail(self, request: HttpRequest, account_id: int) -> HttpResponse:
        account = get_object_or_404(ModeratedAccount, id=account_id, erased_at=None)
        *_, page_request = ListQuery.read(request)
        blocks = Block.objects.filter(account=account).select_related("target")
        return self.render(
            request,
            "account",
            title=f"Account {account.handle}",
            posts=search.list_posts(EXCERPT, author=account.id).items,
            cases=queries.page(EXCERPT, queries.cases().filter(account=account)).items,
            page=queries.page(page_request, blocks, key="since"),
            **account_context(account),
        )


@admin.register(AuditEntry)
class LogScreen(Screen):
    def index(self, request: HttpRequest) -> HttpResponse:
        text, _, page_request = ListQuery.read(request)
        entries = queries.log()
        if text:
            involves = Q(target=search.account_id(text)) | Q(moderator=text)
            entries = entries.filter(search.about(text) | involves)
        return self.render(request, "log", page=queries.page(page_request, entries))


def post_context(post: ModeratedPost) -> dict[str, Any]:
    parent = search.all_posts().filter(id=post.reply_to_id or post.repost_of_id or 0).first()
    return {"post": post, "parent": parent}


def account_context(account: ModeratedAccount) -> dict[str, Any]:
    return {
        "account": account,
        "counts": queries.counts_of(account.id),
        "history": queries.page(EXCERPT, queries.log().filter(account=account)).items,
    }
