"""Trending posts and tags, and the tags that moderators keep from trending."""

from typing import Annotated

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import READ_OR_SERVER, SERVER
from accounts.queries import BACKEND
from core.http.responses import no_content
from core.http.schema import PAGING, add_example
from core.http.views import Page
from core.paging import PageRequest, Slice
from core.validation import described
from discovery.api.base import DISCOVERY, TURNED_OFF, DiscoveryView, Served
from discovery.trends import posts, tags
from moderation import actions, queries
from moderation.api.base import REASON, ModeratingView, ModerationReason
from moderation.models import StruckTag
from posts.api.posts import ITEM_PAGING, ItemsView, PostPage
from posts.tags import check_tag

_BAD_TAG = {**TURNED_OFF, 422: "too_long invalid_text"}


class TagItem(Struct):
    tag: str


class TrendingTagItem(TagItem):
    accounts: Annotated[int, described("How many have used it in the last 24 hours.")]


class TrendingTagPage(Page[TrendingTagItem]):
    pass


class StruckTagPage(Page[TagItem]):
    pass


add_example(TrendingTagPage, {"items": [{"tag": "run", "accounts": 12}], "next": None})
add_example(StruckTagPage, {"items": [{"tag": "spam"}], "next": None})


class TrendingPostsView(DiscoveryView, ItemsView):
    @DISCOVERY.describe(
        "list_trending_posts",
        READ_OR_SERVER,
        refuses=TURNED_OFF,
        returns=PostPage,
        parameters=ITEM_PAGING,
    )
    def get(self, request: Request) -> Response:
        """List the public posts that many different accounts engage with now."""
        served = self.position(Served) or Served()
        found, following = self.page_after(
            served, lambda limit: posts.read(viewer=self.finder, skipped=served.ids, limit=limit)
        )
        return Response(Page(self.present(found), following))


class TrendingTagsView(DiscoveryView):
    @DISCOVERY.describe(
        "list_trending_tags",
        READ_OR_SERVER,
        refuses=TURNED_OFF,
        returns=TrendingTagPage,
        parameters=PAGING,
    )
    def get(self, request: Request) -> Response:
        """List the tags that more accounts use now than usual."""
        served = self.position(Served) or Served()
        found, following = self.page_after(
            served, lambda limit: tags.read(viewer=self.finder, skipped=served.ids, limit=limit)
        )
        return Response(Page([TrendingTagItem(t.spelling, t.accounts) for t in found], following))


class _StruckTags:
    def page(self, owner: int, page_request: PageRequest, *, viewer: int) -> Slice[TagItem]:
        found = queries.page(page_request, StruckTag.objects.all())
        return Slice([TagItem(one.tag) for one in found.items], found.last_key)


class StruckTagsView(DiscoveryView):
    @DISCOVERY.describe(
        "list_struck_tags", SERVER, refuses=TURNED_OFF, returns=StruckTagPage, parameters=PAGING
    )
    def get(self, request: Request) -> Response:
        """List the tags that may not trend, the latest first."""
        return self.paged(_StruckTags(), BACKEND, viewer=BACKEND)

    @property
    def viewer(self) -> int:
        return BACKEND


class StruckTagView(DiscoveryView, ModeratingView):
    @DISCOVERY.describe(
        "strike_tag", SERVER, refuses=_BAD_TAG, parameters=[REASON], body=ModerationReason
    )
    def put(self, request: Request, tag: str) -> Response:
        """Keep a tag from trending. Its posts can still be found."""
        actions.strike_tag(check_tag(tag, field="tag"), self.decision())
        return no_content()

    @DISCOVERY.describe(
        "restore_tag", SERVER, refuses=_BAD_TAG, parameters=[REASON], takes_body=True
    )
    def delete(self, request: Request, tag: str) -> Response:
        """Let a tag trend again."""
        actions.restore_tag(check_tag(tag, field="tag"), self.decision())
        return no_content()
