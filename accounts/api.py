"""The HTTP calls for tokens and the personal export."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from itertools import chain, islice
from typing import Annotated

from django.db import OperationalError
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.views.decorators.csrf import csrf_exempt
from msgspec import Meta, Struct
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import actions, personal_data, queries, tokens
from accounts.auth import READ, SERVER, ApiView
from accounts.tokens import Scope
from core.db import pool, routing
from core.errors import Invalid, NotFound
from core.http.responses import no_content, refuse
from core.http.schema import PARAMETER_REFUSALS, PATH_PARAMETERS, Tag, add_example
from core.rate_limits import Limit, spend
from core.validation import Time, described

EXPORT_LIMIT = Limit("EXPORTS", "exports", "FEEDSITE_EXPORTS_PER_HOUR")

ACCOUNTS = Tag("accounts", "Profiles, tokens, erasure and export.")
PATH_PARAMETERS["handle"] = {
    "name": "id",
    "description": "The app's own id of an account.",
    "example": "asha",
}
ACCOUNT_NOT_FOUND = {404: "account_not_found"}
PARAMETER_REFUSALS["handle"] = ACCOUNT_NOT_FOUND
_SLASH_IN_ID = "An account's id cannot contain a slash, and no other call has this path."

_SCOPES_PATTERN = f"^ *(({'|'.join(Scope)})( +|$))*$"
_ScopeText = Annotated[str, described("Scopes, separated by spaces.", pattern=_SCOPES_PATTERN)]
_ScopeName = Annotated[str, described("A scope.", enum=[*map(str, Scope)])]
_Seconds = Annotated[int, Meta(ge=1, le=366 * 86_400, description="Seconds.")]


class TokenRequest(Struct, forbid_unknown_fields=True):
    """With no `scope`, the token may do all that its account may."""

    expires_in: _Seconds = int(tokens.DEFAULT_LIFETIME.total_seconds())
    scope: _ScopeText | list[_ScopeName] | None = None


class IssuedToken(Struct):
    token: str
    expires_at: Time


add_example(TokenRequest, {"expires_in": 3600, "scope": "read engage"})
add_example(IssuedToken, {"token": "header.claims.signature", "expires_at": "2027-01-03T15:00:00Z"})


class ExportView(ApiView):
    @ACCOUNTS.describe(
        "export_own_data",
        READ,
        returns=personal_data.shape(),
        refuses={429: "rate_limited", 503: "too_many_transfers"},
    )
    def get(self, request: Request) -> StreamingHttpResponse:
        """Download all of the account's own data, even while it is suspended."""
        with suppress(OperationalError):  # A standby serves it while the primary is down.
            routing.write(partial(spend, self.account.id, EXPORT_LIMIT))
        chunks = personal_data.export(self.account)
        # Read the first megabyte now, while a failure can still set the response's status.
        first = list(islice(chunks, 2**20 // personal_data.CHUNK_BYTES))
        return StreamingHttpResponse(chain(first, _with_leases(chunks)), "application/json")


def _with_leases(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Hold a database connection while each chunk is made, and none while it is sent."""
    while True:
        with pool.Lease(pool.ADMIN_AND_EXPORTS):
            chunk = next(chunks, None)
        if chunk is None:
            return
        yield chunk


class TokensView(ApiView):
    @ACCOUNTS.describe(
        "issue_token",
        SERVER,
        refuses=ACCOUNT_NOT_FOUND,
        body=TokenRequest,
        returns=IssuedToken,
        status=201,
    )
    def post(self, request: Request, handle: str) -> Response:
        """Issue a user token."""
        body = self.body(TokenRequest)
        lifetime = timedelta(seconds=body.expires_in)
        issued = tokens.issue(queries.get(handle), lifetime=lifetime, scope=body.scope)
        return Response(IssuedToken(*issued), status=201)

    @ACCOUNTS.describe("revoke_tokens", SERVER, refuses=ACCOUNT_NOT_FOUND)
    def delete(self, request: Request, handle: str) -> Response:
        """Revoke every token issued so far, here or by the app's backend."""
        actions.revoke_tokens(queries.get(handle))
        return no_content()


@csrf_exempt
def refuse_slash_in_id(request: HttpRequest, handle: str) -> HttpResponse:
    """WSGI servers decode `%2F`, so such an id matches none of the calls."""
    if request.method == "PUT" and request.path_info.startswith("/v1/accounts/"):
        return refuse(Invalid("invalid_account_id", _SLASH_IN_ID, field="id"))
    return refuse(NotFound("account_not_found", _SLASH_IN_ID))
