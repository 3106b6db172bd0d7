"""The HTTP calls for profiles, follows, admins, blocks and mutes."""

from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import erasure
from accounts import queries as accounts
from accounts.api import ACCOUNT_NOT_FOUND, ACCOUNTS
from accounts.auth import ENGAGE, ENGAGE_OR_SERVER, READ, READ_OR_SERVER, SERVER, ApiView
from accounts.models import Kind
from accounts.queries import BACKEND
from accounts.rules import HANDLE_SCHEMA, ProfileChanges
from core.http.parsing import Query
from core.http.responses import no_content
from core.http.schema import (
    PAGING,
    PARAMETER_REFUSALS,
    PATH_PARAMETERS,
    Tag,
    add_example,
    ids_parameter,
)
from core.http.views import Page
from core.validation import Until
from social import actions, groups, profiles, queries
from social.profiles import AccountList, Profile

FOLLOWS = Tag("follows", "Who follows whom.")
PRIVACY = Tag("privacy", "Follow requests, removing followers, blocks and mutes.")
GROUPS = Tag("groups", "A group's admins and timeline. To join a group, follow it.")
PATH_PARAMETERS["group"] = {"description": "The group's account id.", "example": "runners"}
PATH_PARAMETERS["admin"] = {"description": "The admin's account id.", "example": "ben"}
PARAMETER_REFUSALS["group"] = ACCOUNT_NOT_FOUND | {422: "not_a_group"}
NOT_AN_ADMIN = {403: "not_admin"}

KIND = OpenApiParameter("kind", enum=Kind.values, description="Only accounts of this kind.")
_ANY_ID = {"type": "string", "pattern": "^[^,]+$", "examples": ["asha"]}
# In other calls, an id that no account could have is treated as an unknown id.
_NEW_ID = OpenApiParameter("handle", HANDLE_SCHEMA, OpenApiParameter.PATH)


def kind_in(query: Query) -> str | None:
    return query.choice("kind", tuple(Kind.values)) if query.get("kind") else None


class ProfilePage(Page[Profile]):
    pass


class MuteOptions(Struct, forbid_unknown_fields=True):
    until: Until = None


_CHANGES = {name: profiles.EXAMPLE[name] for name in ("name", "avatar_url", "private", "data")}
add_example(ProfileChanges, _CHANGES)
add_example(Profile, profiles.EXAMPLE)
add_example(ProfilePage, {"items": [profiles.EXAMPLE], "next": None})
add_example(MuteOptions, {"until": "2099-01-01T00:00:00Z"})


class AccountsView(ApiView):
    @ACCOUNTS.describe(
        "get_accounts",
        READ_OR_SERVER,
        refuses={422: "too_many"},
        returns=ProfilePage,
        parameters=[ids_parameter(_ANY_ID)],
    )
    def get(self, request: Request) -> Response:
        """Get the profiles that the viewer may see among these."""
        return Response(Page(profiles.get_many(self.query.ids(), viewer=self.viewer)))


class AccountView(ApiView):
    @ACCOUNTS.describe("get_account", READ_OR_SERVER, refuses=ACCOUNT_NOT_FOUND, returns=Profile)
    def get(self, request: Request, handle: str) -> Response:
        """Get a profile."""
        return Response(profiles.get(handle, viewer=self.viewer))

    @ACCOUNTS.describe(
        "save_account",
        SERVER,
        refuses={422: "too_long invalid_url"},
        parameters=[_NEW_ID],
        body=ProfileChanges,
        returns=Profile,
        status=(200, 201),
    )
    def put(self, request: Request, handle: str) -> Response:
        """Create (201) or update an account."""
        created = actions.save_profile(handle, self.body(ProfileChanges))
        return Response(profiles.get(handle, viewer=BACKEND), status=201 if created else 200)

    @ACCOUNTS.describe("erase_account", SERVER)
    def delete(self, request: Request, handle: str) -> Response:
        """Hide an account and revoke its tokens at once, then erase its data."""
        if account := accounts.find(handle):
            erasure.erase(account)
        return no_content()


class FollowView(ApiView):
    @FOLLOWS.describe(
        "follow",
        ENGAGE,
        refuses={
            403: "group_not_allowed",
            404: "account_not_found",
            409: "blocking following_limit",
            422: "self_follow",
        },
        returns=Profile,
    )
    def put(self, request: Request, handle: str) -> Response:
        """Follow an account, or ask to if it is private."""
        actions.follow(follower=self.account, followee=accounts.get(handle))
        return Response(profiles.get(handle, viewer=self.account.id))

    @FOLLOWS.describe("unfollow", ENGAGE)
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
            parameters=[*PAGING, KIND],
            description=description,
        )
        def get(self, request: Request, handle: str) -> Response:
            account = accounts.get(handle)
            queries.check_connections_visible(account, viewer=self.viewer)
            return self.paged(which, account.id, filters={"kind": kind_in(self.query)})

    return ConnectionsView


FollowersView = _connections_view(
    queries.FOLLOWERS, "list_followers", "List an account's followers, latest first."
)
FollowingView = _connections_view(
    queries.FOLLOWING, "list_following", "List the accounts that an account follows, latest first."
)


class AdminsView(ApiView):
    @GROUPS.describe(
        "list_admins",
        READ_OR_SERVER,
        refuses={403: "account_private"},
        returns=ProfilePage,
        parameters=PAGING,
    )
    def get(self, request: Request, group: str) -> Response:
        """List a group's admins, latest first."""
        found = groups.find_group(group, viewer=self.viewer)
        queries.check_connections_visible(found, viewer=self.viewer)
        return self.paged(queries.ADMINS, found.id)


class AdminView(ApiView):
    @GROUPS.describe(
        "add_admin",
        ENGAGE_OR_SERVER,
        refuses={403: "not_admin group_not_allowed", 409: "blocking admin_limit"},
    )
    def put(self, request: Request, group: str, admin: str) -> Response:
        """Let an account act as the group. This does not make it a member."""
        found = groups.find_group(group, viewer=self.viewer)
        groups.add_admin(group=found, admin=accounts.get(admin), by=self.viewer)
        return no_content()

    @GROUPS.describe("remove_admin", ENGAGE_OR_SERVER, refuses=NOT_AN_ADMIN)
    def delete(self, request: Request, group: str, admin: str) -> Response:
        """Remove an admin, who stays a member if it is one."""
        found = groups.find_group(group, viewer=self.viewer)
        groups.remove_admin(group=found, admin=accounts.find(admin), by=self.viewer)
        return no_content()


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

    @PRIVACY.describe("reject_follow_request", ENGAGE)
    def delete(self, request: Request, handle: str) -> Response:
        """Reject a request to follow."""
        if follower := accounts.find(handle):
            actions.reject_request(followee=self.account, follower=follower)
        return no_content()


class FollowerView(ApiView):
    @PRIVACY.describe("remove_follower", ENGAGE)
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

    @PRIVACY.describe("unblock", ENGAGE)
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
        "mute", ENGAGE, refuses={404: "account_not_found", 422: "self_mute"}, body=MuteOptions
    )
    def put(self, request: Request, handle: str) -> Response:
        """Keep an account out of the home feed, permanently or until a given time."""
        until = self.body(MuteOptions).until
        actions.mute(account=self.account, target=accounts.get(handle), until=until)
        return no_content()

    @PRIVACY.describe("unmute", ENGAGE)
    def delete(self, request: Request, handle: str) -> Response:
        """Unmute an account. Its posts return to the home feed."""
        if target := accounts.find(handle):
            actions.unmute(account=self.account, target=target)
        return no_content()
