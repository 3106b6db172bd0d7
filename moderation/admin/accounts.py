"""Searching accounts, and looking at one with its record and its blocks."""

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from moderation import queries, search
from moderation.admin.context import account_context
from moderation.admin.screen import EXCERPT, Listing, Screen
from moderation.models import ModeratedAccount
from social.models import Block


@admin.register(ModeratedAccount)
class AccountScreen(Screen):
    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:account_id>/", self.detail, "detail")]

    def index(self, request: HttpRequest) -> HttpResponse:
        text, tab, page_request = Listing.read(request)
        page = search.find_accounts(text, page_request, suspended=tab == "suspended")
        return self.render(request, "accounts", page=page)

    def detail(self, request: HttpRequest, account_id: int) -> HttpResponse:
        account = get_object_or_404(ModeratedAccount, id=account_id, erased_at=None)
        *_, page_request = Listing.read(request)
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
