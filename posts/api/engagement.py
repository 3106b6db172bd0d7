"""Likes, saves, hidden posts, reposts and the lists of a post's replies and likes."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import ENGAGE, READ, READ_OR_SERVER, ApiView
from core.http.responses import no_content
from core.http.schema import PAGING, Tag
from posts import actions, engagement, queries, references
from posts.api.posts import ITEM_PAGING, POST_NOT_FOUND, ItemsView, PostPage, Published
from posts.rules import REFERENCE_SCHEMA
from social.api import ProfilePage

ENGAGEMENT = Tag("engagement", "Likes, saves, hidden posts, reposts and replies.")
_PARENT = OpenApiParameter(
    "parent", REFERENCE_SCHEMA, description="Only the direct answers to this post or reply."
)


def _reaction_view(kind: engagement.ReactionKind, verb: str) -> type[ApiView]:
    class ReactionView(ApiView):
        @ENGAGEMENT.describe(
            verb,
            ENGAGE,
            refuses=POST_NOT_FOUND | ({403: "group_not_allowed"} if verb == "like" else {}),
            description=f"{verb.capitalize()} a post that the account may see.",
        )
        def put(self, request: Request, post: str) -> Response:
            kind.add(self.account, references.resolve(post))
            return no_content()

        @ENGAGEMENT.describe(
            f"un{verb}", ENGAGE, description=f"Un{verb} a post, even if it can no longer be seen."
        )
        def delete(self, request: Request, post: str) -> Response:
            kind.remove(self.account, references.resolve(post))
            return no_content()

    return ReactionView


LikeView = _reaction_view(engagement.LIKES, "like")
SaveView = _reaction_view(engagement.SAVES, "save")
HideView = _reaction_view(engagement.HIDDEN, "hide")


class RepostView(ApiView):
    @ENGAGEMENT.describe(
        "repost",
        ENGAGE,
        refuses={403: "not_repostable group_not_allowed", 404: "post_not_found"},
        returns=Published,
    )
    def put(self, request: Request, post: str) -> Response:
        """Repost a public post of a public account. Returns the repost's own id."""
        repost = actions.repost(self.account, references.resolve(post))
        return Response(Published(str(repost)))

    @ENGAGEMENT.describe("unrepost", ENGAGE)
    def delete(self, request: Request, post: str) -> Response:
        """Undo a repost, even if the original can no longer be seen."""
        actions.undo_repost(self.account, references.resolve(post))
        return no_content()


class LikedView(ItemsView):
    @ENGAGEMENT.describe("list_liked", READ, returns=PostPage, parameters=ITEM_PAGING)
    def get(self, request: Request) -> Response:
        """List the posts that the account has liked, latest like first."""
        return self.paged(queries.LIKED, self.viewer)


class SavedView(ItemsView):
    @ENGAGEMENT.describe("list_saved", READ, returns=PostPage, parameters=ITEM_PAGING)
    def get(self, request: Request) -> Response:
        """List the posts that the account has saved, latest save first."""
        return self.paged(queries.SAVED, self.viewer)


class RepliesView(ItemsView):
    @ENGAGEMENT.describe(
        "list_replies",
        READ_OR_SERVER,
        refuses=POST_NOT_FOUND,
        returns=PostPage,
        parameters=[*ITEM_PAGING, _PARENT],
    )
    def get(self, request: Request, post_id: str) -> Response:
        """List the replies under a post, oldest first."""
        thread = queries.one_visible(references.resolve(post_id), viewer=self.viewer).subject
        filters: dict[str, object] = {}
        if reference := self.query.get("parent"):
            parent = queries.subject_of(references.resolve(reference, field="parent"))
            filters = {"direct": True} if parent == thread else {"parent": parent}
        return self.paged(queries.REPLIES, thread, filters=filters)


class LikersView(ApiView):
    @ENGAGEMENT.describe(
        "list_likes", READ_OR_SERVER, refuses=POST_NOT_FOUND, returns=ProfilePage, parameters=PAGING
    )
    def get(self, request: Request, post_id: str) -> Response:
        """List the accounts that like a post, latest first."""
        post = queries.one_visible(references.resolve(post_id), viewer=self.viewer)
        return self.paged(queries.LIKERS, post.subject)
