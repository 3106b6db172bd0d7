"""What a backend does with the site's secrets, without calling the site."""

import time
from collections.abc import Mapping
from email.message import Message

import jwt
from msgspec import Struct
from standardwebhooks import Webhook, WebhookVerificationError

from feedsite_client.caller import decode
from feedsite_client.errors import InvalidError, WebhookError
from feedsite_client.models import Event, Scope


class _Batch(Struct):
    items: list[Event]


def sign_token(
    secret: str, account: str, *, expires_in: float = 3600, scope: list[Scope] | None = None
) -> str:
    """Sign a user token with the site's `FEEDSITE_TOKEN_SECRET`.

    - expires_in: Its lifetime in seconds.
    - scope: What it may do. By default, everything that the account may.
    """
    if not isinstance(account, str):
        raise InvalidError(f"{account!r} is not a string.", code="invalid_id")
    now = time.time()  # With its fraction, so that a token signed just after a revocation is valid.
    claims: dict[str, object] = {"sub": account, "iat": now, "exp": now + expires_in}
    if scope is not None:
        claims["scope"] = scope
    return jwt.encode(claims, secret, algorithm="HS256")


def verify_webhook(secret: str, headers: Mapping[str, str] | Message, body: bytes) -> list[Event]:
    """Return a webhook request's events, if it was signed with `secret` in the last five minutes.

    `body` must be the bytes as they arrived. Raises `WebhookError`.
    """
    try:
        Webhook(secret).verify(body, dict(headers), json_parse=False)
    except WebhookVerificationError as error:
        raise WebhookError(f"{error}.", code="signature_invalid") from error
    return decode(body, _Batch).items
