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

_HIDDEN = {403: "account_private", 404: "account_not_found"}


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


class ConnectionsView(ApiView):
    def connections(self, which: AccountList, handle: str) -> HttpResponse:
        viewer, account = self.viewer(), accounts.get(handle)
        queries.check_connections_visible(account, viewer=viewer)
        return self.paged(which, account.id, viewer=viewer)


class FollowersView(ConnectionsView):
    @describe(
        "list_followers",
        scope=Scope.READ,
        or_server=True,
        refuses=_HIDDEN,
        returns=ProfilePage,
        parameters=PAGING,
    )
    def get(self, request: HttpRequest, handle: str) -> HttpResponse:
        """List an account's followers, latest first."""
        return self.connections(queries.FOLLOWERS, handle)


class FollowingView(ConnectionsView):
    @describe(
        "list_following",
        scope=Scope.READ,
        or_server=True,
        refuses=_HIDDEN,
        returns=ProfilePage,
        parameters=PAGING,
    )
    def get(self, request: HttpRequest, handle: str) -> HttpResponse:
        """List those whom an account follows, latest first."""
        return self.connections(queries.FOLLOWING, handle)
