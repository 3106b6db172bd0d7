"""Likes, saves, hidden posts, reposts and the lists under a post."""

from rest_framework.request import Request
from rest_framework.response import Response

from accounts.auth import ENGAGE, READ, READ_OR_SERVER, ApiView, Listing
from core.http.responses import no_content
from core.http.schema import (
    PAGING,
    Tag,
)
from posts import actions, engagement, queries, references
from posts.api.posts import PostPage, Published
from social.api.profiles import ProfilePage

ENGAGEMENT = Tag("engagement", "Likes, saves, hidden posts, reposts and replies.")


def _toggle_view(toggle: engagement.Toggle, verb: str) -> type[ApiView]:
    class ToggleView(ApiView):
        @ENGAGEMENT.describe(
            verb,
            ENGAGE,
            refuses={404: "post_not_found"},
            description=f"{verb.capitalize()} a post that the account may see.",
        )
        def put(self, request: Request, post: str) -> Response:
            toggle.add(self.account, references.resolve(post))
            return no_content()

        @ENGAGEMENT.describe(
            f"un{verb}",
            ENGAGE,
            description=f"Un{verb} a post, even if it can no longer be seen.",
        )
        def delete(self, request: Request, post: str) -> Response:
            toggle.remove(self.account, references.resolve(post))
            return no_content()

    return ToggleView


LikeView = _toggle_view(engagement.LIKES, "like")
SaveView = _toggle_view(engagement.SAVES, "save")
HideView = _toggle_view(engagement.HIDDEN, "hide")


class RepostView(ApiView):
    @ENGAGEMENT.describe(
        "repost",
        ENGAGE,
        refuses={403: "not_repostable", 404: "post_not_found"},
        returns=Published,
    )
    def put(self, request: Request, post: str) -> Response:
        """Repost a public post of a public account. Answers with the repost's own id."""
        repost = actions.repost(self.account, references.resolve(post))
        return Response(Published(str(repost)))

    @ENGAGEMENT.describe(
        "unrepost",
        ENGAGE,
    )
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


class UnderPostView(ApiView):
    def list_under(self, post_id: str, listing: Listing) -> Response:
        found = queries.one_visible(references.resolve(post_id), viewer=self.viewer)
        return self.paged(listing, found.subject)


class RepliesView(UnderPostView):
    @ENGAGEMENT.describe(
        "list_replies",
        READ_OR_SERVER,
        refuses={404: "post_not_found"},
        returns=PostPage,
        parameters=PAGING,
    )
    def get(self, request: Request, post_id: str) -> Response:
        """List the replies under a post, oldest first."""
        return self.list_under(post_id, queries.REPLIES)


class LikersView(UnderPostView):
    @ENGAGEMENT.describe(
        "list_likes",
        READ_OR_SERVER,
        refuses={404: "post_not_found"},
        returns=ProfilePage,
        parameters=PAGING,
    )
    def get(self, request: Request, post_id: str) -> Response:
        """List the accounts that like a post, latest first."""
        return self.list_under(post_id, queries.LIKERS)
