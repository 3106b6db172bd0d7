"""The For You feed."""

from functools import partial

from django.http import HttpResponse
from rest_framework.request import Request

from core.http.responses import rendered
from core.http.schema import add_example
from discovery.api.base import DISCOVERY, TURNED_OFF, DiscoveryView
from discovery.for_you import feed
from feeds.api import READ_FEED
from feeds.read.viewer import as_viewer
from posts import items
from posts.api.posts import ITEM_PAGING, ItemsView

_ITEM = items.EXAMPLE | {"reason": "similar"}
add_example(feed.ForYouItem, _ITEM)
add_example(feed.ForYouPage, {"items": [_ITEM], "next": "opaque-cursor", "ranked": True})


class ForYouView(DiscoveryView, ItemsView):
    @DISCOVERY.describe(
        "get_for_you",
        READ_FEED,
        refuses=TURNED_OFF,
        returns=feed.ForYouPage,
        parameters=ITEM_PAGING,
    )
    def get(self, request: Request) -> HttpResponse:
        """Get a page of ranked posts from within and beyond the viewer's follows."""
        read = partial(
            feed.page,
            limit=self.query.limit(),
            cursor=self.query.get("cursor"),
            author_data=self.author_data,
        )
        return rendered(as_viewer(self.credential, read))
