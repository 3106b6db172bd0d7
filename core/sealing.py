"""Opaque tokens, such as cursors.

They are encrypted, not just signed, because a position can name a post that its holder may not
see. Each is bound to a purpose, so that one list's cursor is refused by another.
"""

from base64 import b64decode, urlsafe_b64encode
from typing import TypeVar

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.conf import settings
from django.utils.crypto import salted_hmac

from core.conf import from_settings
from core.errors import Malformed

T = TypeVar("T")


@from_settings
def _ciphers() -> list[AESSIV]:
    """The first one encrypts. This module's name is part of the key, so it must not change."""
    secrets = settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS
    return [AESSIV(salted_hmac(__name__, "key", s, algorithm="sha256").digest()) for s in secrets]


def seal(value: object, *, purpose: str) -> str:
    sealed = _ciphers()[0].encrypt(msgspec.msgpack.encode(value), [purpose.encode()])
    return urlsafe_b64encode(sealed).rstrip(b"=").decode()


def unseal(token: str, shape: type[T], *, purpose: str, field: str) -> T:
    for cipher in _ciphers():
        try:
            sealed = b64decode(token + "=" * (-len(token) % 4), altchars=b"-_", validate=True)
            packed = cipher.decrypt(sealed, [purpose.encode()])
            return msgspec.msgpack.decode(packed, type=shape)
        except (InvalidTag, ValueError):
            continue
    detail = f"`{field}` is not one that this call gave to this caller."
    raise Malformed(f"{field}_invalid", detail, field=field)
