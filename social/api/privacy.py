"""Follow requests, removing followers, blocks and mutes."""

from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.auth import ENGAGE, READ, ApiView
from core.http.responses import no_content
from core.http.schema import (
    PAGING,
    Tag,
    add_example,
)
from core.validation import Until
from social import actions, queries
from social.api.profiles import ProfilePage

PRIVACY = Tag("privacy", "Follow requests, removing followers, blocks and mutes.")


class MuteOptions(Struct, forbid_unknown_fields=True):
    until: Until = None


add_example(MuteOptions, {"until": "2099-01-01T00:00:00Z"})


class FollowRequestsView(ApiView):
    @PRIVACY.describe("list_follow_requests", READ, returns=ProfilePage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List the accounts that have asked to follow, latest first."""
        return self.paged(queries.REQUESTS, self.viewer)


class FollowRequestView(ApiView):
    @PRIVACY.describe(
        "accept_follow_request",
        ENGAGE,
        refuses={404: "account_not_found request_not_found", 409: "following_limit"},
    )
    def put(self, request: Request, handle: str) -> Response:
        """Accept a request to follow."""
        actions.accept_request(followee=self.account, follower=accounts.get(handle))
        return no_content()

    @PRIVACY.describe(
        "reject_follow_request",
        ENGAGE,
    )
    def delete(self, request: Request, handle: str) -> Response:
        """Reject a request to follow."""
        if follower := accounts.find(handle):
            actions.reject_request(followee=self.account, follower=follower)
        return no_content()


class FollowerView(ApiView):
    @PRIVACY.describe(
        "remove_follower",
        ENGAGE,
    )
    def delete(self, request: Request, handle: str) -> Response:
        """Remove a follower, who may follow or ask again."""
        if follower := accounts.find(handle):
            actions.remove_follower(followee=self.account, follower=follower)
        return no_content()


class BlocksView(ApiView):
    @PRIVACY.describe("list_blocks", READ, returns=ProfilePage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List blocked accounts, latest first."""
        return self.paged(queries.BLOCKS, self.viewer)


class BlockView(ApiView):
    @PRIVACY.describe("block", ENGAGE, refuses={404: "account_not_found", 422: "self_block"})
    def put(self, request: Request, handle: str) -> Response:
        """Block an account. This ends follows and requests in both directions."""
        actions.block(account=self.account, target=accounts.get(handle))
        return no_content()

    @PRIVACY.describe(
        "unblock",
        ENGAGE,
    )
    def delete(self, request: Request, handle: str) -> Response:
        """Unblock an account. Follows are not restored."""
        if target := accounts.find(handle):
            actions.unblock(account=self.account, target=target)
        return no_content()


class MutesView(ApiView):
    @PRIVACY.describe("list_mutes", READ, returns=ProfilePage, parameters=PAGING)
    def get(self, request: Request) -> Response:
        """List muted accounts, latest first."""
        return self.paged(queries.MUTES, self.viewer)


class MuteView(ApiView):
    @PRIVACY.describe(
        "mute",
        ENGAGE,
        refuses={404: "account_not_found", 422: "self_mute"},
        body=MuteOptions,
    )
    def put(self, request: Request, handle: str) -> Response:
        """Keep an account out of the home feed, for good or until a time."""
        me, options = self.account, self.body(MuteOptions)
        actions.mute(account=me, target=accounts.get(handle), until=options.until)
        return no_content()

    @PRIVACY.describe(
        "unmute",
        ENGAGE,
    )
    def delete(self, request: Request, handle: str) -> Response:
        """Unmute an account. Its posts return to the home feed."""
        if target := accounts.find(handle):
            actions.unmute(account=self.account, target=target)
        return no_content()
