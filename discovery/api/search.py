"""Finding posts and accounts."""

from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from msgspec.structs import replace
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import READ_OR_SERVER
from accounts.search import Position, PrefixSearch
from core.http.schema import PAGING
from core.http.views import Page
from core.paging import PageRequest
from core.validation import check_text
from discovery import post_search
from discovery.api.base import DISCOVERY, TURNED_OFF, DiscoveryView
from discovery.rules import IS_FINDABLE_ACCOUNT
from discovery.search_limits import MAX_QUERY_LENGTH, count_search, start_timer
from posts import tags
from posts.api.posts import ITEM_PAGING, TYPES, ItemsView, PostPage
from posts.rules import TAG_SCHEMA
from social import profiles
from social.api import KIND, ProfilePage, kind_in

_REFUSALS = {
    **TURNED_OFF,
    400: "missing_parameter invalid_parameter",
    422: "too_long invalid_text",
    429: "rate_limited",
}
_ACCOUNTS = PrefixSearch(where=IS_FINDABLE_ACCOUNT)
_AUTHOR = OpenApiParameter("author", description="Only posts by the account with this id.")
_TAG = OpenApiParameter("tag", TAG_SCHEMA, description="Only posts with this tag.")


def _text_parameter(description: str, example: str) -> OpenApiParameter:
    schema = {"type": "string", "minLength": 1, "maxLength": MAX_QUERY_LENGTH}
    schema |= {"pattern": r"^[^\x00]+$", "examples": [example]}
    return OpenApiParameter("q", schema, required=True, description=description)


class _PostSearch(Struct, array_like=True):
    """What is asked for, which a cursor keeps."""

    text: str = ""
    tag: str | None = None
    author: str | None = None
    types: tuple[str, ...] | None = None
    past: int | None = None


class _AccountSearch(Struct, array_like=True):
    text: str
    kind: str | None
    past: Position | None = None


class _SearchView(DiscoveryView):
    @property
    def text(self) -> str:
        return check_text(self.query.require("q"), field="q", max_length=MAX_QUERY_LENGTH).strip()


class _PostsView(_SearchView, ItemsView):
    def answer(self, search: _PostSearch) -> Response:
        terms = post_search.terms_in(search.text)
        author = accounts.find(search.author) if search.author else None
        page_request = PageRequest(self.query.limit(), search.past)
        if (search.text and not terms) or (search.author and not author):
            return Response(Page(self.present([])))
        page = post_search.find(
            [*terms, *([tags.term(search.tag)] if search.tag else [])],
            page_request,
            viewer=self.finder,
            author=author.id if author else None,
            types=search.types,
        )
        following = self.cursor_for(replace(search, past=page.last_key)) if page.last_key else None
        return Response(Page(self.present(page.items), following))


class PostSearchView(_PostsView):
    @DISCOVERY.describe(
        "search_posts",
        READ_OR_SERVER,
        refuses=_REFUSALS,
        returns=PostPage,
        parameters=[
            _text_parameter("Words and `#tags`, all of which a post must have.", "run"),
            *(_AUTHOR, _TAG, TYPES, *ITEM_PAGING),
        ],
    )
    def get(self, request: Request) -> Response:
        """Search posts and replies, newest first. The server key alone finds public ones."""
        search = self.position(_PostSearch)
        if search is None:
            tag = self.query.get("tag")
            tag = tag and tags.check_tag(tag, field="tag")
            search = _PostSearch(self.text, tag, self.query.get("author"), self.types)
        count_search(self.viewer)
        return self.answer(search)


class TagView(_PostsView):
    @DISCOVERY.describe(
        "list_tag_posts",
        READ_OR_SERVER,
        refuses={**TURNED_OFF, 422: "too_long invalid_text"},
        returns=PostPage,
        parameters=ITEM_PAGING,
    )
    def get(self, request: Request, tag: str) -> Response:
        """List a tag's posts and replies, newest first. The server key alone finds public ones."""
        search = _PostSearch(tag=tags.check_tag(tag, field="tag"))
        return self.answer(self.position(_PostSearch) or search)


class AccountSearchView(_SearchView):
    @DISCOVERY.describe(
        "search_accounts",
        READ_OR_SERVER,
        refuses=_REFUSALS,
        returns=ProfilePage,
        parameters=[_text_parameter("An id or a name, or how it starts.", "ash"), KIND, *PAGING],
    )
    def get(self, request: Request) -> Response:
        """Search accounts. An exact id is first, and the rest are in alphabetical order."""
        search = self.position(_AccountSearch) or _AccountSearch(self.text, kind_in(self.query))
        limit = self.query.limit()
        count_search(self.viewer)
        handles, past = _ACCOUNTS.find(
            search.text,
            kind=search.kind,
            past=search.past,
            limit=limit,
            viewer=self.finder,
            is_late=start_timer(),
        )
        following = self.cursor_for(replace(search, past=past)) if past else None
        return Response(Page(profiles.get_many(handles, viewer=self.finder), following))
