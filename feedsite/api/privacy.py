"""Follow requests, removing followers, blocks and mutes."""

from django.http import HttpRequest, HttpResponse
from msgspec import Struct

from accounts import queries as accounts
from accounts.tokens import Scope
from core.validation import Until
from feedsite.api.accounts import ProfilePage
from feedsite.api.base import ApiView
from feedsite.api.parsing import read_body
from feedsite.api.responses import no_content
from feedsite.api.schema import PAGING, describe
from social import actions, queries


class MuteOptions(Struct, forbid_unknown_fields=True):
    until: Until = None


class FollowRequestsView(ApiView):
    @describe("list_follow_requests", scope=Scope.READ, returns=ProfilePage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List the accounts that have asked to follow, latest first."""
        return self.own_list(queries.REQUESTS)


class FollowRequestView(ApiView):
    @describe(
        "accept_follow_request",
        scope=Scope.ENGAGE,
        refuses={404: "account_not_found request_not_found", 409: "following_limit"},
    )
    def put(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Accept a request to follow."""
        actions.accept_request(followee=self.actor(Scope.ENGAGE), follower=accounts.get(handle))
        return no_content()

    @describe("reject_follow_request", scope=Scope.ENGAGE)
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Reject a request to follow."""
        me = self.actor(Scope.ENGAGE)
        if follower := accounts.find(handle):
            actions.reject_request(followee=me, follower=follower)
        return no_content()


class FollowerView(ApiView):
    @describe("remove_follower", scope=Scope.ENGAGE)
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Remove a follower, who may follow or ask again."""
        me = self.actor(Scope.ENGAGE)
        if follower := accounts.find(handle):
            actions.remove_follower(followee=me, follower=follower)
        return no_content()


class BlocksView(ApiView):
    @describe("list_blocks", scope=Scope.READ, returns=ProfilePage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List blocked accounts, latest first."""
        return self.own_list(queries.BLOCKS)


class BlockView(ApiView):
    @describe("block", scope=Scope.ENGAGE, refuses={404: "account_not_found", 422: "self_block"})
    def put(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Block an account. This ends follows and requests in both directions."""
        actions.block(account=self.actor(Scope.ENGAGE), target=accounts.get(handle))
        return no_content()

    @describe("unblock", scope=Scope.ENGAGE)
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Unblock an account. Follows are not restored."""
        me = self.actor(Scope.ENGAGE)
        if target := accounts.find(handle):
            actions.unblock(account=me, target=target)
        return no_content()


class MutesView(ApiView):
    @describe("list_mutes", scope=Scope.READ, returns=ProfilePage, parameters=PAGING)
    def get(self, request: HttpRequest) -> HttpResponse:
        """List muted accounts, latest first."""
        return self.own_list(queries.MUTES)


class MuteView(ApiView):
    @describe(
        "mute",
        scope=Scope.ENGAGE,
        refuses={404: "account_not_found", 422: "self_mute"},
        body=MuteOptions,
    )
    def put(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Keep an account out of the home feed, for good or until a time."""
        me, options = self.actor(Scope.ENGAGE), read_body(request, MuteOptions)
        actions.mute(account=me, target=accounts.get(handle), until=options.until)
        return no_content()

    @describe("unmute", scope=Scope.ENGAGE)
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Unmute an account. Its posts return to the home feed."""
        me = self.actor(Scope.ENGAGE)
        if target := accounts.find(handle):
            actions.unmute(account=me, target=target)
        return no_content()
