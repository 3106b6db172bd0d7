"""Searching posts, and looking at one with its media."""

from django.contrib import admin
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern

from core.errors import Problem
from moderation import evidence, queries, search
from moderation.admin.context import account_context, post_context
from moderation.admin.screen import EXCERPT, Listing, Screen
from moderation.models import ModeratedAccount, ModeratedPost


@admin.register(ModeratedPost)
class PostScreen(Screen):
    def get_urls(self) -> list[URLPattern]:
        return [
            *super().get_urls(),
            self.route("<int:post_id>/", self.detail, "detail"),
            self.route("file/<path:key>", self.file, "file"),
        ]

    def index(self, request: HttpRequest) -> HttpResponse:
        text, tab, page_request = Listing.read(request)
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
            content, content_type = evidence.copy_of(key)
        except Problem as problem:
            return HttpResponse(problem.detail, "text/plain", problem.status)
        headers = {"Content-Security-Policy": "sandbox"}
        return FileResponse(content, content_type=content_type, headers=headers)
