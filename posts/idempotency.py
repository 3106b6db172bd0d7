"""Idempotency keys. Callers hold the author's lock, so retries of a publish never overlap."""

from datetime import timedelta
from hashlib import sha256

import msgspec
from django.db.models.functions import Now

from core.db.sql import PreparedStatement
from core.errors import Invalid
from posts.models import DEFAULT_TYPE, IdempotencyKey
from posts.rules import Draft

LIFETIME = timedelta(hours=24)

# Fingerprints that an earlier release stored were made without these fields.
_OPTIONAL: list[tuple[str, object]] = [
    ("type", DEFAULT_TYPE),
    ("mentions", []),
    *((name, None) for name in ("to", "tags", "quote_of", "aggregate_key", "created_at")),
]

_FIND = PreparedStatement(
    """
    SELECT post_id, fingerprint FROM posts_idempotencykey
    WHERE account_id = $account AND key = $key AND created_at > now() - $lifetime
    """,
    account="int",
    key="text",
    lifetime="interval",
)
_REMEMBER = PreparedStatement(
    """
    INSERT INTO posts_idempotencykey (account_id, key, fingerprint, post_id)
    VALUES ($account, $key, $fingerprint, $post)
    ON CONFLICT (account_id, key) DO UPDATE
        SET fingerprint = $fingerprint, post_id = $post, created_at = now()
    """,
    account="int",
    key="text",
    fingerprint="bytea",
    post="bigint",
)


def fingerprint(body: msgspec.Struct) -> bytes:
    # A retry may space or order its JSON differently, in `data` too.
    parsed = msgspec.json.decode(msgspec.json.encode(body))
    given = {name: value for name, value in parsed.items() if (name, value) not in _OPTIONAL}
    return sha256(msgspec.json.encode(given, order="sorted")).digest()


def check_same(stored: object, given: bytes) -> None:
    if stored != given:
        detail = "This Idempotency-Key has been used with another body."
        raise Invalid("idempotency_key_reused", detail, field="Idempotency-Key")


def find_post(account: int, key: str, draft: Draft) -> int | None:
    """Return the post that was already published with this key, if any."""
    for post, stored in _FIND.rows(account=account, key=key, lifetime=LIFETIME):
        check_same(stored, fingerprint(draft))
        return int(post)
    return None


def remember(account: int, key: str, draft: Draft, post: int) -> None:
    _REMEMBER.run(account=account, key=key, fingerprint=fingerprint(draft), post=post)


def prune() -> None:
    IdempotencyKey.objects.filter(created_at__lt=Now() - LIFETIME).delete()
