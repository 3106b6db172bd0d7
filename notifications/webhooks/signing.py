"""Secrets and signatures, as https://www.standardwebhooks.com specifies them."""

import hmac
import secrets
import time
from base64 import b64decode, b64encode
from collections.abc import Iterable

_PREFIX = "whsec_"
_DIGIT = "[A-Za-z0-9+/]"
SECRET_PATTERN = f"^{_PREFIX}({_DIGIT}{{4}}){{8,21}}({_DIGIT}{{2}}==|{_DIGIT}{{3}}=)?$"


def new_secret() -> str:
    return _PREFIX + b64encode(secrets.token_bytes(32)).decode()


def headers(message_id: str, body: bytes, *, signed_with: Iterable[str]) -> dict[str, str]:
    timestamp = str(int(time.time()))
    content = f"{message_id}.{timestamp}.".encode() + body
    keys = (b64decode(secret.removeprefix(_PREFIX)) for secret in signed_with)
    signatures = (b64encode(hmac.digest(key, content, "sha256")).decode() for key in keys)
    return {
        "webhook-id": message_id,
        "webhook-timestamp": timestamp,
        "webhook-signature": " ".join(f"v1,{signature}" for signature in signatures),
    }
