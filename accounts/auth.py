"""DRF's authentication and permission classes, and the base view that uses them."""

from typing import Any, Protocol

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
    403: "server_key_required",
    422: "invalid_account_id invalid_field",
}
_ACTING_AS = OpenApiParameter(
    "Feedsite-Account",
    {"type": "string", "minLength": 1},
    OpenApiParameter.HEADER,
    description="With the server key: the account to act as, percent-encoded if not ASCII.",
)


class BearerAuthentication(BaseAuthentication):
    """Checks a user token or the server key, with no query. `request.auth` is its `Credential`."""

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
                credential.require_server()
        rate_limits.by_server.set(credential.is_server)
        return None, credential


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


SERVER = IsServer()
READ, ENGAGE, PUBLISH = HasScope(Scope.READ), HasScope(Scope.ENGAGE), HasScope(Scope.PUBLISH)
READ_OR_SERVER = HasScope(Scope.READ, or_server=True)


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

    def paged(self, listing: Listing, owner: int, *, viewer: int | None = None) -> Response:
        """Answer with the page that `limit` and `cursor` ask for."""
        viewer = self.viewer if viewer is None else viewer
        purpose, cursor = f"{self.request.path} {viewer}", self.query.get("cursor")
        past = unseal(cursor, int, purpose=purpose, field="cursor") if cursor else None
        page = listing.page(owner, PageRequest(self.query.limit(), past), viewer=viewer)
        following = seal(page.last_key, purpose=purpose) if page.last_key else None
        return Response(Page(page.items, following))
