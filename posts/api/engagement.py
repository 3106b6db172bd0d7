"""Likes, saves, hidden posts, reposts and the lists of a post's replies and likes."""

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import ENGAGE, READ, READ_OR_SERVER, ApiView, Listing
from core.http.responses import no_content
from core.http.schema import PAGING, Tag
from posts import actions, engagement, queries, references
from posts.api.posts import POST_NOT_FOUND, PostPage, Published
from social.api import ProfilePage

ENGAGEMENT = Tag("engagement", "Likes, saves, hidden posts, reposts and replies.")


def _reaction_view(kind: engagement.ReactionKind, verb: str) -> type[ApiView]:
    class ReactionView(ApiView):
        @ENGAGEMENT.describe(
            verb,
            ENGAGE,
            refuses=POST_NOT_FOUND,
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
        "repost", ENGAGE, refuses={403: "not_repostable", 404: "post_not_found"}, returns=Published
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


class LikedView(ApiView):
    @ENGAGEMENT.describe("list_liked", READ, returns=PostPage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List the posts that the account has liked, latest like first."""
        return self.paged(queries.LIKED, self.viewer)


class SavedView(ApiView):
    @ENGAGEMENT.describe("list_saved", READ, returns=PostPage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List the posts that the account has saved, latest save first."""
        return self.paged(queries.SAVED, self.viewer)


def _post_list_view(listing: Listing, name: str, page: type, description: str) -> type[ApiView]:
    class PostListView(ApiView):
        @ENGAGEMENT.describe(
            name,
            READ_OR_SERVER,
            refuses=POST_NOT_FOUND,
            returns=page,
            parameters=PAGING,
            description=description,
        )
        def get(self, request: Request, post_id: str) -> Response:
            post = queries.one_visible(references.resolve(post_id), viewer=self.viewer)
            return self.paged(listing, post.subject)

    return PostListView


RepliesView = _post_list_view(
    queries.REPLIES, "list_replies", PostPage, "List the replies under a post, oldest first."
)
LikersView = _post_list_view(
    queries.LIKERS, "list_likes", ProfilePage, "List the accounts that like a post, latest first."
)
