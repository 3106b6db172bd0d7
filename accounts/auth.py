"""DRF's authentication and permission classes, and the base view that uses them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, Protocol, cast

from drf_spectacular.utils import OpenApiParameter
from rest_framework.authentication import BaseAuthentication
from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries, tokens
from accounts.models import Account
from accounts.queries import BACKEND
from accounts.rules import check_handle
from accounts.tokens import Credential, Scope
from core import rate_limits
from core.errors import Forbidden, Malformed, Unauthorized
from core.http.parsing import read_header
from core.http.schema import Permission, Refusals
from core.http.views import OpenView, Page
from core.paging import PageRequest, Slice
from core.sealing import seal, unseal

_OF_A_CREDENTIAL = {
    400: "invalid_header",
    401: "credential_missing token_invalid token_expired",
    403: "server_key_required not_admin suspended",
    422: "invalid_account_id invalid_field",
}
_ACTING_AS = OpenApiParameter(
    "Feedsite-Account",
    {"type": "string", "minLength": 1},
    OpenApiParameter.HEADER,
    description=(
        "The account to act as, percent-encoded if not ASCII: any account with the server key, or "
        "a group with the token of one of its admins."
    ),
)
_CURSOR = cast("type[int | tuple[int, dict[str, Any]]]", int | tuple[int, dict[str, Any]])


class BearerAuthentication(BaseAuthentication):
    """Checks a user token or the server key. `request.auth` is its `Credential`."""

    def authenticate(self, request: Request) -> tuple[None, Credential]:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer" or not (secret := secret.strip()):
            detail = "Send `Authorization: Bearer` with a user token or the server key."
            raise Unauthorized("credential_missing", detail)
        acting_as = read_header(request, "Feedsite-Account")
        if tokens.is_server_key(secret):
            if acting_as is not None:
                check_handle(acting_as, field="Feedsite-Account")
            credential = Credential(acting_as, is_server=True)
        else:
            credential = tokens.verify(secret)
            if acting_as not in (None, credential.handle):
                credential = _as_group(acting_as or "", credential)
        rate_limits.by_server.set(credential.is_server)
        return None, credential


def _as_group(handle: str, token: Credential) -> Credential:
    """Return the credential with which an admin acts as a group. Others need no query."""
    group = queries.find(handle)
    if group is None or not group.is_group:
        raise Forbidden("server_key_required", "A user token can act only as a group.")
    admin = queries.check_may_write(queries.authenticate(token))
    queries.check_admin(admin.id, of=group)
    # The token is the admin's, so revoking the group's own tokens does not end it.
    return replace(token, handle=handle, issued_at=float("inf"))


class IsServer(Permission):
    summary = "Server key only."
    security = [{"serverKey": []}]
    refusals = [_OF_A_CREDENTIAL]

    def has_permission(self, request: Request, view: Any) -> bool:
        view.credential.require_server()
        return True


class HasScope(Permission):
    """The call is made as an account, which becomes `request.user`.

    `or_server` also lets in the server key alone. With `loads_account` false, the view must check
    for itself that the account exists and that its token is not revoked.
    """

    parameters = [_ACTING_AS]

    def __init__(self, scope: Scope, *, or_server: bool = False, loads_account: bool = True):
        self._scope, self._or_server, self._loads_account = scope, or_server, loads_account
        self.summary = f"Made as an account, with the `{scope}` scope"
        self.summary += ", or by the server key alone." if or_server else "."
        self.security = [{"userToken": [scope.value]}, {"serverKey": []}]
        self.refusals: list[Refusals] = [
            _OF_A_CREDENTIAL,
            {401: "token_revoked account_unknown", 403: "scope_missing"},
            {} if or_server else {400: "account_required"},
            {} if scope is Scope.READ else {403: "suspended", 429: "rate_limited"},
        ]

    def has_permission(self, request: Request, view: Any) -> bool:
        credential: Credential = view.credential
        if credential.handle is None:
            if self._or_server:
                return True
            detail = "This call is made as an account: add `Feedsite-Account` to the server key."
            raise Malformed("account_required", detail, field="Feedsite-Account")
        if self._scope not in credential.scopes:
            raise Forbidden("scope_missing", f"This token lacks the `{self._scope}` scope.")
        if self._loads_account:
            request.user = account = queries.authenticate(credential)  # type: ignore[assignment]
            if self._scope is not Scope.READ:
                queries.check_may_write(account)
        return True


class IsServerAsAccount(HasScope):
    def __init__(self, scope: Scope):
        super().__init__(scope)
        self.summary = "Server key only, as an account."
        self.security = IsServer.security

    def has_permission(self, request: Request, view: Any) -> bool:
        return super().has_permission(request, view) and SERVER.has_permission(request, view)


SERVER, SERVER_AS_AUTHOR = IsServer(), IsServerAsAccount(Scope.PUBLISH)
READ, ENGAGE, PUBLISH = HasScope(Scope.READ), HasScope(Scope.ENGAGE), HasScope(Scope.PUBLISH)
READ_OR_SERVER = HasScope(Scope.READ, or_server=True)
ENGAGE_OR_SERVER = HasScope(Scope.ENGAGE, or_server=True)
PUBLISH_OR_SERVER = HasScope(Scope.PUBLISH, or_server=True)


class Listing(Protocol):
    def page(self, owner: int, wanted: PageRequest, *, viewer: int) -> Slice[Any]: ...


class ApiView(OpenView):
    """A view of `/v1`."""

    authentication_classes = [BearerAuthentication]

    @property
    def credential(self) -> Credential:
        return self.request.auth  # type: ignore[return-value]

    @property
    def account(self) -> Account:
        """The account that the call is made as."""
        return self.request.user  # type: ignore[return-value]

    @property
    def viewer(self) -> int:
        """That account's id, or `BACKEND` for the server key alone."""
        return BACKEND if self.credential.handle is None else self.account.id

    def paged(
        self,
        listing: Listing,
        owner: int,
        *,
        viewer: int | None = None,
        filters: Mapping[str, Any] | None = None,
    ) -> Response:
        """Answer with the page that `limit` and `cursor` ask for. A cursor keeps its filters."""
        viewer = self.viewer if viewer is None else viewer
        purpose, past = f"{self.request.path} {viewer}", None
        filters = {name: value for name, value in (filters or {}).items() if value is not None}
        if cursor := self.query.get("cursor"):
            position = unseal(cursor, _CURSOR, purpose=purpose, field="cursor")
            past, filters = (position, {}) if isinstance(position, int) else position
        page = listing.page(owner, PageRequest(self.query.limit(), past, filters), viewer=viewer)
        following = page.last_key and seal(
            (page.last_key, filters) if filters else page.last_key, purpose=purpose
        )
        return Response(Page(self.present(page.items), following or None))

    def present(self, listed: list[Any]) -> list[Any]:
        """Turn a listing's rows into the items of a page."""
        return listed
