"""Accounts and their tokens."""

from datetime import datetime, timedelta
from itertools import chain
from typing import Annotated

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from msgspec import Meta, Struct

from accounts import actions, queries, tokens
from accounts.queries import BACKEND
from accounts.rules import ProfileChanges
from accounts.tokens import Scope
from core import reconnecting
from core.rate_limits import Limit, spend
from core.validation import described
from feedsite.api.base import ApiView, Page
from feedsite.api.export import PersonalData
from feedsite.api.parsing import read_body
from feedsite.api.responses import no_content, respond, stream
from feedsite.api.schema import describe, ids_parameter
from feedsite.transfer import erasure, personal_data
from social import profiles
from social.actions import save_profile
from social.profiles import Profile

_ANY_ID = {"type": "string", "pattern": "^[^,]+$", "examples": ["asha"]}
_SCOPE = "|".join(Scope)
_SCOPE_TEXT = described("With spaces between.", pattern=f"^ *(({_SCOPE})( +|$))*$")


class ProfilePage(Page[Profile]):
    pass


class TokenRequest(Struct, forbid_unknown_fields=True):
    """With no `scope`, the token may do all that its account may."""

    expires_in: Annotated[int, Meta(ge=1, le=366 * 86_400, description="Seconds.")] = int(
        tokens.DEFAULT_LIFETIME.total_seconds()
    )
    scope: (
        Annotated[str, _SCOPE_TEXT]
        | list[Annotated[str, described("A scope.", enum=[*map(str, Scope)])]]
        | None
    ) = None


class IssuedToken(Struct):
    token: str
    expires_at: datetime


class AccountsView(ApiView):
    @describe(
        "get_accounts",
        scope=Scope.READ,
        or_server=True,
        refuses={422: "too_many"},
        returns=ProfilePage,
        parameters=[ids_parameter(_ANY_ID)],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Get the profiles that the viewer may see among these."""
        return respond(Page(profiles.get_many(self.query.ids(), viewer=self.viewer())))


class AccountView(ApiView):
    @describe(
        "get_account",
        scope=Scope.READ,
        or_server=True,
        refuses={404: "account_not_found"},
        returns=Profile,
    )
    def get(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Get a profile."""
        return respond(profiles.get(handle, viewer=self.viewer()))

    @describe(
        "save_account",
        refuses={422: "too_long invalid_url"},
        body=ProfileChanges,
        returns=Profile,
        status=(200, 201),
    )
    def put(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Create (201) or update an account."""
        self.require_server()
        created = save_profile(handle, read_body(request, ProfileChanges))
        return respond(profiles.get(handle, viewer=BACKEND), status=201 if created else 200)

    @describe("erase_account")
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Hide an account and end its tokens at once, then erase its data."""
        self.require_server()
        if account := queries.find(handle):
            erasure.erase(account)
        return no_content()


class ExportView(ApiView):
    route_get = staticmethod(reconnecting.write)  # It is counted against a rate limit.

    @describe(
        "export_own_data",
        scope=Scope.READ,
        returns=PersonalData,
        refuses={429: "rate_limited", 503: "too_many_transfers"},
    )
    def get(self, request: HttpRequest) -> StreamingHttpResponse:
        """Download all of the account's own data, even while it is suspended."""
        me = self.actor(Scope.READ)
        spend(me.id, Limit.EXPORTS)
        chunks = personal_data.export(me)
        # The first is made now, while a failure can still be answered with its status.
        return stream(chain([next(chunks)], chunks))


class TokensView(ApiView):
    @describe(
        "issue_token",
        refuses={404: "account_not_found"},
        body=TokenRequest,
        returns=IssuedToken,
        status=201,
    )
    def post(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Issue a user token."""
        self.require_server()
        wanted = read_body(request, TokenRequest)
        lifetime = timedelta(seconds=wanted.expires_in)
        issued = tokens.issue(queries.get(handle), lifetime=lifetime, scope=wanted.scope)
        return respond(IssuedToken(*issued), status=201)

    @describe("revoke_tokens", refuses={404: "account_not_found"})
    def delete(self, request: HttpRequest, handle: str) -> HttpResponse:
        """Revoke every token issued so far, here or by the app's backend."""
        self.require_server()
        actions.revoke_tokens(queries.get(handle))
        return no_content()
