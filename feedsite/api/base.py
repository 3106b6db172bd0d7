"""What every API view shares: authentication, paging, and turning errors into answers."""

import logging
from typing import Annotated, Any, Generic, Protocol, TypeVar

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from msgspec import Struct
from rest_framework.views import APIView

from accounts import queries as accounts
from accounts import tokens
from accounts.models import Account
from accounts.queries import BACKEND
from accounts.rules import check_handle
from accounts.tokens import Credential, Scope
from core import rate_limits, reconnecting
from core.errors import Forbidden, Malformed, NotAllowed, Problem, Unauthorized, Unavailable
from core.outages import is_database_outage
from core.paging import Slice, Window
from core.sealing import seal, unseal
from core.validation import described
from feedsite.api.parsing import Query, read_header, read_query, refuse_body
from feedsite.api.responses import refuse, respond

T = TypeVar("T")

logger = logging.getLogger(__name__)


class Page(Struct, Generic[T]):
    items: list[T]
    next: Annotated[
        str | None, described("The `cursor` of the next page. Null only at the end.")
    ] = None


class Listing(Protocol):
    def page(self, owner: int, window: Window, *, viewer: int) -> Slice[Any]: ...


class OpenView(APIView):
    """A view that needs no credential."""

    permission_classes = ()
    route_get = staticmethod(reconnecting.read)

    def dispatch(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        # DRF's own dispatch negotiates formats and wraps the request, which would add a fifth to
        # the cost of a page for an API that speaks only JSON.
        try:
            method = (request.method or "").lower()
            if method == "options" or method not in self.http_method_names:
                return self._not_allowed(request)
            handler = getattr(self, method, None)
            if handler is None:
                return self._not_allowed(request)
            self.admit(request, handler)
            route = self.route_get if method in ("get", "head") else reconnecting.write
            response: HttpResponse = route(lambda: handler(request, **kwargs))
        except Problem as problem:
            return refuse(problem)
        except (OperationalError, InterfaceError) as error:
            cause = "is unavailable" if is_database_outage(error) else "failed a statement"
            logger.warning("PostgreSQL %s: %s", cause, error)
            detail = "The database is unavailable."
            return refuse(Unavailable("database_unavailable", detail, retry_after=1))
        return response

    def admit(self, request: HttpRequest, handler: Any) -> None:
        """Raise unless the request may go on to its handler."""

    def _not_allowed(self, request: HttpRequest) -> HttpResponse:
        allowed = ", ".join(method for method in self.allowed_methods if method != "OPTIONS")
        response = refuse(NotAllowed("method_not_allowed", f"This path takes only {allowed}."))
        response.headers["Allow"] = allowed
        return response


class ApiView(OpenView):
    """A view of `/v1`. Its handlers say whom they serve by which of these they ask for."""

    credential: Credential

    def admit(self, request: HttpRequest, handler: Any) -> None:
        scheme, _, secret = request.META.get("HTTP_AUTHORIZATION", "").partition(" ")
        if scheme.lower() != "bearer" or not (secret := secret.strip()):
            detail = "Send `Authorization: Bearer` with a user token or the server key."
            raise Unauthorized("credential_missing", detail)
        acting_as = read_header(request, "Feedsite-Account")
        if tokens.is_server_key(secret):
            if acting_as is not None:
                check_handle(acting_as, field="Feedsite-Account")
            self.credential = Credential(acting_as, is_server=True)
        else:
            self.credential = tokens.verify(secret)
            if acting_as not in (None, self.credential.handle):
                self.require_server()
        rate_limits.by_server.set(self.credential.is_server)
        if not handler.takes_body:
            refuse_body(request)

    def require_server(self) -> None:
        if not self.credential.is_server:
            raise Forbidden("server_key_required", "Only the server key may do this.")

    def account_credential(self, scope: Scope) -> Credential:
        """Return the credential, which must speak for an account and allow this."""
        if self.credential.handle is None:
            detail = "This call is made as an account: add `Feedsite-Account` to the server key."
            raise Malformed("account_required", detail, field="Feedsite-Account")
        if scope not in self.credential.scopes:
            raise Forbidden("scope_missing", f"This token lacks the `{scope}` scope.")
        return self.credential

    def actor(self, scope: Scope) -> Account:
        """Return the account that the call is made as."""
        account = accounts.authenticate(self.account_credential(scope))
        return account if scope is Scope.READ else accounts.check_may_write(account)

    def viewer(self, scope: Scope = Scope.READ) -> int:
        """Return the id of the account that the call is made as, or `BACKEND`."""
        return BACKEND if self.credential.handle is None else self.actor(scope).id

    @property
    def query(self) -> Query:
        return read_query(self.request.META.get("QUERY_STRING", ""))

    def paged(self, listing: Listing, owner: int, *, viewer: int) -> HttpResponse:
        """Answer with the page that `limit` and `cursor` ask for."""
        purpose = f"{self.request.path} {viewer}"
        cursor = self.query.get("cursor")
        past = unseal(cursor, int, purpose=purpose, field="cursor") if cursor else None
        page = listing.page(owner, Window(self.query.limit(), past), viewer=viewer)
        following = seal(page.last_key, purpose=purpose) if page.last_key else None
        return respond(Page(page.items, following))

    def own_list(self, listing: Listing) -> HttpResponse:
        me = self.actor(Scope.READ).id
        return self.paged(listing, me, viewer=me)
