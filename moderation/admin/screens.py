"""The console's screens for cases, posts, accounts and the audit log."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import admin
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path

from accounts.models import GroupAdmin
from core.errors import Problem
from core.paging import PageRequest
from moderation import history, queries, search
from moderation.admin import acting, subjects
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
            self.route("next/", self.next_case, "next"),
            # It checks the login itself, so that it can keep the form if the login has ended.
            path("act/", acting.act, name="moderation_case_act"),
        ]

    def index(self, request: HttpRequest) -> HttpResponse:
        text, tab, page_request = ListQuery.read(request)
        asked = search.SubjectSearch.read(text)
        among = asked.cases
        if tab == "closed":
            page = queries.closed_cases(page_request, among)
        else:
            page = queries.queue(page_request, among)
        reports = queries.latest_reports(page.items, each=REASONS_PER_ROW)
        versions = _replaced_versions(page.items, reports)
        rows = [(one, reports[one.id], versions.get(one.id)) for one in subjects.of(page.items)]
        return self.render(request, "queue", page=page, rows=rows, asked=asked)

    def next_case(self, request: HttpRequest) -> HttpResponse:
        """Go to the open case that now follows a place in the queue, or else to the queue."""
        *_, page_request = ListQuery.read(request)
        if following := queries.queue(PageRequest(1, page_request.past)).items:
            return redirect("admin:moderation_case_review", following[0].id)
        return redirect("admin:moderation_case_changelist")

    def review(self, request: HttpRequest, case_id: int) -> HttpResponse:
        case = get_object_or_404(queries.cases(), id=case_id)
        [subject] = subjects.of([case])
        *_, page_request = ListQuery.read(request)
        made = Report.objects.filter(case=case).select_related("reporter")
        page = queries.page(page_request, made)
        found = history.of_cases([case], lambda _, edits: set(map(edits.number_at, page.items)))
        edits, versions = found.get(case.id, (None, []))
        if edits and not edits.replaced:
            edits = None  # A post's only version needs no number.
        reported = post_context(case.post) if case.post else posts_context(case.account)
        return self.render(
            request,
            "review",
            title=f"Reported {'post' if case.post else 'account'}",
            case=case,
            page=page,
            reports=[(one, edits and edits.number_at(one)) for one in page.items],
            versions=[version for version in versions if version.replaced_at],
            current=edits and edits.current,
            subject=subject,
            **reported,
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
        asked = search.PostSearch.read(text)
        page = asked.find(page_request, taken_down=tab == "taken_down")
        return self.render(
            request, "posts", page=page, subjects=subjects.of(page.items), asked=asked
        )

    def detail(self, request: HttpRequest, post_id: int) -> HttpResponse:
        post = get_object_or_404(search.all_posts(), id=post_id)
        *_, page_request = ListQuery.read(request)
        return self.render(
            request,
            "post",
            title=f"Post {post.id}",
            subject=subjects.of([post])[0],
            page=history.earlier_versions(post, page_request),
            cases=_latest_cases(post=post),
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
        return self.render(request, "accounts", page=page, subjects=subjects.of(page.items))

    def detail(self, request: HttpRequest, account_id: int) -> HttpResponse:
        account = get_object_or_404(ModeratedAccount, id=account_id, erased_at=None)
        *_, page_request = ListQuery.read(request)
        blocks = Block.objects.filter(account=account).select_related("target")
        return self.render(
            request,
            "account",
            title=f"{'Group' if account.is_group else 'Account'} {account.handle}",
            subject=subjects.of([account])[0],
            cases=_latest_cases(account=account),
            page=queries.page(page_request, blocks, key="since"),
            **posts_context(account),
            **account_context(account),
        )


@admin.register(AuditEntry)
class LogScreen(Screen):
    def index(self, request: HttpRequest) -> HttpResponse:
        text, _, page_request = ListQuery.read(request)
        asked = search.SubjectSearch.read(text, with_moderators=True)
        page = queries.page(page_request, queries.log().filter(asked.log_entries))
        return self.render(request, "log", page=page, asked=asked)


def post_context(post: ModeratedPost) -> dict[str, Any]:
    related = {
        "parent": post.reply_to_id or post.repost_of_id,
        "answered": post.in_reply_to_id,
        "quote": post.quote_of_id,
    }
    found = search.all_posts().in_bulk(filter(None, related.values()))
    return {"post": post} | {name: found.get(key) for name, key in related.items()}


def posts_context(account: ModeratedAccount) -> dict[str, Any]:
    """Return an account's latest posts, and a group's timeline and admins."""
    context: dict[str, Any] = {"posts": search.list_posts(EXCERPT, author=account.id).items}
    if account.is_group:
        admins = GroupAdmin.objects.filter(group=account).select_related("account")
        context["admins"] = [row.account for row in admins.order_by("since")]
        context["timeline"] = search.list_timeline(account.id, EXCERPT).items
    return context


def _latest_cases(**about: ModeratedPost | ModeratedAccount) -> list[subjects.Subject]:
    return subjects.of(queries.page(EXCERPT, queries.cases().filter(**about)).items)


def _replaced_versions(
    cases: Sequence[Case], reports: Mapping[int, list[Report]]
) -> dict[int, history.Version]:
    """Return the version that each case's latest report found, if an edit has replaced it."""
    found = history.of_cases(
        cases, lambda case, edits: set(map(edits.number_at, reports[case.id][:1])) - {edits.current}
    )
    return {case: version for case, (_, versions) in found.items() for version in versions}


def account_context(account: ModeratedAccount) -> dict[str, Any]:
    return {
        "account": account,
        "counts": queries.counts_of(account.id),
        "history": queries.page(EXCERPT, queries.log().filter(account=account)).items,
    }
