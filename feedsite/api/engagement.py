"""Likes, saves, hidden posts, reposts and the lists under a post."""

from django.http import HttpRequest, HttpResponse

from accounts.tokens import Scope
from feedsite.api.accounts import ProfilePage
from feedsite.api.base import ApiView, Listing
from feedsite.api.feed import Published
from feedsite.api.posts import PostPage
from feedsite.api.responses import no_content, respond
from feedsite.api.schema import PAGING, describe
from posts import actions, engagement, queries, references


def _toggle_view(toggle: engagement.Toggle, verb: str) -> type[ApiView]:
    class ToggleView(ApiView):
        @describe(
            verb,
            scope=Scope.ENGAGE,
            refuses={404: "post_not_found"},
            description=f"{verb.capitalize()} a post that the account may see.",
        )
        def put(self, request: HttpRequest, post: str) -> HttpResponse:
            toggle.add(self.actor(Scope.ENGAGE), references.resolve(post))
            return no_content()

        @describe(
            f"un{verb}",
            scope=Scope.ENGAGE,
            description=f"Un{verb} a post, even if it can no longer be seen.",
        )
        def delete(self, request: HttpRequest, post: str) -> HttpResponse:
            toggle.remove(self.actor(Scope.ENGAGE), references.resolve(post))
            return no_content()

    return ToggleView


LikeView = _toggle_view(engagement.LIKES, "like")
SaveView = _toggle_view(engagement.SAVES, "save")
HideView = _toggle_view(engagement.HIDDEN, "hide")


class RepostView(ApiView):
    @describe(
        "repost",
        scope=Scope.ENGAGE,
        refuses={403: "not_repostable", 404: "post_not_found"},
        returns=Published,
    )
    def put(self, request: HttpRequest, post: str) -> HttpResponse:
        """Repost a public post of a public account. Answers with the repost's own id."""
        repost = actions.repost(self.actor(Scope.ENGAGE), references.resolve(post))
        return respond(Published(str(repost)))

    @describe("unrepost", scope=Scope.ENGAGE)
    def delete(self, request: HttpRequest, post: str) -> HttpResponse:
        """Undo a repost, even if the original can no longer be seen."""
        actions.undo_repost(self.actor(Scope.ENGAGE), references.resolve(post))
        return no_content()


class LikedView(ApiView):
    @describe("list_liked", scope=Scope.READ, returns=PostPage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List the posts that the account has liked, latest like first."""
        return self.own_list(queries.LIKED)


class SavedView(ApiView):
    @describe("list_saved", scope=Scope.READ, returns=PostPage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List the posts that the account has saved, latest save first."""
        return self.own_list(queries.SAVED)


class UnderPostView(ApiView):
    def list_under(self, post: str, listing: Listing) -> HttpResponse:
        viewer = self.viewer()
        seen = queries.one_visible(references.resolve(post), viewer=viewer)
        return self.paged(listing, seen.subject, viewer=viewer)


class RepliesView(UnderPostView):
    @describe(
        "list_replies",
        scope=Scope.READ,
        or_server=True,
        refuses={404: "post_not_found"},
        returns=PostPage,
        parameters=PAGING,
    )
    def get(self, request: HttpRequest, post: str) -> HttpResponse:
        """List the replies under a post, oldest first."""
        return self.list_under(post, queries.REPLIES)


class LikersView(UnderPostView):
    @describe(
        "list_likes",
        scope=Scope.READ,
        or_server=True,
        refuses={404: "post_not_found"},
        returns=ProfilePage,
        parameters=PAGING,
    )
    def get(self, request: HttpRequest, post: str) -> HttpResponse:
        """List the accounts that like a post, latest first."""
        return self.list_under(post, queries.LIKERS)
