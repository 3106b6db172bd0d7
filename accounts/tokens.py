"""User tokens and the server key: the checks of a credential that need no query."""

import hmac
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from functools import lru_cache
from typing import Any

import jwt
from django.conf import settings

from accounts.models import Account
from accounts.rules import is_handle
from core.conf import from_settings
from core.errors import Forbidden, Invalid, Unauthorized

DEFAULT_LIFETIME = timedelta(days=1)
CLOCK_SKEW = timedelta(minutes=1)
MAX_TOKEN_LENGTH = 4_096


class Scope(StrEnum):
    READ = "read"
    ENGAGE = "engage"
    PUBLISH = "publish"


ALL_SCOPES = frozenset(Scope)


@dataclass(frozen=True, slots=True)
class Credential:
    handle: str | None
    """The account that the request acts as. None means the server key alone."""
    is_server: bool = False
    scopes: frozenset[str] = ALL_SCOPES
    issued_at: float = float("inf")
    expires_at: float = float("inf")

    def check_not_revoked(self, revoked_at: datetime | None) -> None:
        if revoked_at is not None and self.issued_at <= revoked_at.timestamp():
            raise Unauthorized("token_revoked", "This token has been revoked.")

    def require_server(self) -> None:
        if not self.is_server:
            raise Forbidden("server_key_required", "Only the server key may do this.")

    def unknown_account(self) -> Unauthorized:
        return Unauthorized("account_unknown", f"There is no account `{self.handle}`.")


@from_settings
def _server_keys() -> list[bytes]:
    keys = settings.FEEDSITE_SERVER_KEY, *settings.FEEDSITE_SERVER_KEY_FALLBACKS
    return [key.encode() for key in keys if key]


@from_settings
def _token_secrets() -> tuple[str, ...]:
    return settings.FEEDSITE_TOKEN_SECRET, *settings.FEEDSITE_TOKEN_SECRET_FALLBACKS


def is_server_key(secret: str) -> bool:
    given = secret.encode()
    return True in [hmac.compare_digest(given, key) for key in _server_keys()]


def verify(token: str) -> Credential:
    if len(token) > MAX_TOKEN_LENGTH:
        raise _invalid(f"it is longer than {MAX_TOKEN_LENGTH:,} characters")
    credential = _read(token, _token_secrets())
    if credential.expires_at <= time.time():
        raise Unauthorized("token_expired", "This token has expired.")
    return credential


@lru_cache(maxsize=50_000)
def _read(token: str, secrets: tuple[str, ...]) -> Credential:
    try:
        claims = _claims(token, secrets)
        issued_at, expires_at = _seconds(claims["iat"]), _seconds(claims["exp"])
    except (jwt.InvalidTokenError, OverflowError, TypeError, RecursionError) as error:
        raise _invalid(str(error)) from None
    if not is_handle(claims["sub"]):
        raise _invalid("`sub` is not an account id")
    scopes = _scopes(claims.get("scope", list(Scope)))
    return Credential(claims["sub"], scopes=scopes, issued_at=issued_at, expires_at=expires_at)


def _claims(token: str, secrets: tuple[str, ...]) -> dict[str, Any]:
    for secret in secrets:
        with suppress(jwt.InvalidSignatureError):
            return jwt.decode(
                token,
                secret,
                algorithms=["HS256"],
                leeway=CLOCK_SKEW,
                options={"require": ["sub", "iat", "exp"], "verify_exp": False},
            )
    raise _invalid("it is not signed with this site's token secret")


def _seconds(claim: object) -> float:
    if not isinstance(claim, int | float) or not abs(claim) < float("inf"):
        raise _invalid("`iat` and `exp` must be Unix times")
    return float(claim)


def _scopes(claim: object) -> frozenset[str]:
    names = claim.split() if isinstance(claim, str) else claim
    if not isinstance(names, list) or not all(isinstance(name, str) for name in names):
        raise _invalid("`scope` must be a space-separated string or a list of strings")
    return frozenset(names)


def _invalid(cause: str) -> Unauthorized:
    return Unauthorized("token_invalid", f"This is not a valid token or server key: {cause}.")


def issue(
    account: Account,
    *,
    lifetime: timedelta = DEFAULT_LIFETIME,
    scope: str | list[str] | None = None,
) -> tuple[str, datetime]:
    """Return a token and its expiry."""
    # `iat` keeps its fraction, so that a token issued just after a revocation is valid.
    revoked_at = account.tokens_revoked_at
    issued_at = max(time.time(), revoked_at.timestamp() + 1e-5 if revoked_at else 0)
    expires_at = int(issued_at + lifetime.total_seconds())
    claims = {"sub": account.handle, "iat": issued_at, "exp": expires_at}
    if scope is not None:
        if not (scopes := _scopes(scope)) <= ALL_SCOPES:
            detail = f"`scope` may name only: {', '.join(Scope)}."
            raise Invalid("invalid_field", detail, field="scope")
        claims["scope"] = " ".join(sorted(scopes))
    token = jwt.encode(claims, settings.FEEDSITE_TOKEN_SECRET, algorithm="HS256")
    return token, datetime.fromtimestamp(expires_at, UTC)
