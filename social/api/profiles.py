"""Creating, reading and erasing accounts."""

from drf_spectacular.utils import OpenApiParameter
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import erasure, queries
from accounts.api import ACCOUNTS
from accounts.auth import READ_OR_SERVER, SERVER, ApiView
from accounts.queries import BACKEND
from accounts.rules import HANDLE_SCHEMA, ProfileChanges
from core.http.responses import no_content
from core.http.schema import (
    add_example,
    ids_parameter,
)
from core.http.views import Page
from social import profiles
from social.actions import save_profile
from social.profiles import Profile

_ANY_ID = {"type": "string", "pattern": "^[^,]+$", "examples": ["asha"]}
# In other calls, an id that no account could have is just an unknown one.
_NEW_ID = OpenApiParameter("handle", HANDLE_SCHEMA, OpenApiParameter.PATH)


class ProfilePage(Page[Profile]):
    pass


add_example(ProfileChanges, {"name": "Asha", "private": False, "data": {"city": "Pune"}})
add_example(Profile, profiles.EXAMPLE)
add_example(ProfilePage, {"items": [profiles.EXAMPLE], "next": None})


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
    @ACCOUNTS.describe(
        "get_account",
        READ_OR_SERVER,
        refuses={404: "account_not_found"},
        returns=Profile,
    )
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
        created = save_profile(handle, self.body(ProfileChanges))
        return Response(profiles.get(handle, viewer=BACKEND), status=201 if created else 200)

    @ACCOUNTS.describe(
        "erase_account",
        SERVER,
    )
    def delete(self, request: Request, handle: str) -> Response:
        """Hide an account and end its tokens at once, then erase its data."""
        if account := queries.find(handle):
            erasure.erase(account)
        return no_content()
