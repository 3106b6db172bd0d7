"""The follow graph."""

from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import ENGAGE, READ_OR_SERVER, ApiView
from core.http.responses import no_content
from core.http.schema import (
    PAGING,
    Tag,
)
from social import actions, profiles, queries
from social.api.profiles import ProfilePage
from social.profiles import AccountList, Profile

FOLLOWS = Tag("follows", "Who follows whom.")


class FollowView(ApiView):
    @FOLLOWS.describe(
        "follow",
        ENGAGE,
        refuses={404: "account_not_found", 409: "blocking following_limit", 422: "self_follow"},
        returns=Profile,
    )
    def put(self, request: Request, handle: str) -> Response:
        """Follow an account, or ask to if it is private."""
        actions.follow(follower=self.account, followee=accounts.get(handle))
        return Response(profiles.get(handle, viewer=self.account.id))

    @FOLLOWS.describe(
        "unfollow",
        ENGAGE,
    )
    def delete(self, request: Request, handle: str) -> Response:
        """Stop following an account, or withdraw the request."""
        if followee := accounts.find(handle):
            actions.unfollow(follower=self.account, followee=followee)
        return no_content()


def _connections_view(which: AccountList, name: str, description: str) -> type[ApiView]:
    class ConnectionsView(ApiView):
        @FOLLOWS.describe(
            name,
            READ_OR_SERVER,
            refuses={403: "account_private", 404: "account_not_found"},
            returns=ProfilePage,
            parameters=PAGING,
            description=description,
        )
        def get(self, request: Request, handle: str) -> Response:
            account = accounts.get(handle)
            queries.check_connections_visible(account, viewer=self.viewer)
            return self.paged(which, account.id)

    return ConnectionsView


FollowersView = _connections_view(
    queries.FOLLOWERS, "list_followers", "List an account's followers, latest first."
)
FollowingView = _connections_view(
    queries.FOLLOWING, "list_following", "List those whom an account follows, latest first."
)
