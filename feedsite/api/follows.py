"""The follow graph."""

from django.http import HttpRequest, HttpResponse

from accounts import queries as accounts
from accounts.tokens import Scope
from feedsite.api.accounts import ProfilePage
from feedsite.api.base import ApiView
from feedsite.api.responses import no_content, respond
from feedsite.api.schema import PAGING, describe
from social import actions, profiles, queries
from social.profiles import AccountList, Profile


class FollowView(ApiView):
    @describe(
        "follow",
        scope=Scope.ENGAGE,
        refuses={404: "account_not_found", 409: "blocking following_limit", 422: "self_follow"},
        returns=Profile,
    )
    def put(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Follow an account, or ask to if it is private."""
        me = self.actor(Scope.ENGAGE)
        actions.follow(follower=me, followee=accounts.get(handle))
        return respond(profiles.get(handle, viewer=me.id))

    @describe("unfollow", scope=Scope.ENGAGE)
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Stop following an account, or withdraw the request."""
        me = self.actor(Scope.ENGAGE)
        if followee := accounts.find(handle):
            actions.unfollow(follower=me, followee=followee)
        return no_content()


def _connections_view(which: AccountList, name: str, description: str) -> type[ApiView]:
    class ConnectionsView(ApiView):
        @describe(
            name,
            scope=Scope.READ,
            or_server=True,
            refuses={403: "account_private", 404: "account_not_found"},
            returns=ProfilePage,
            parameters=PAGING,
            description=description,
        )
        def get(self, request: HttpRequest, handle: str) -> HttpResponse:
            viewer, account = self.viewer(), accounts.get(handle)
            queries.check_connections_visible(account, viewer=viewer)
            return self.paged(which, account.id, viewer=viewer)

    return ConnectionsView


FollowersView = _connections_view(
    queries.FOLLOWERS, "list_followers", "List an account's followers, latest first."
)
FollowingView = _connections_view(
    queries.FOLLOWING, "list_following", "List those whom an account follows, latest first."
)
