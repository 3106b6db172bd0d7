"""Idempotency keys. Callers hold the author's lock, so retries of a publish never overlap."""

from datetime import timedelta
from hashlib import sha256

import msgspec
from django.db.models.functions import Now

from core.db.sql import PreparedStatement
from core.errors import Invalid
from posts.models import IdempotencyKey
from posts.rules import Draft

LIFETIME = timedelta(hours=24)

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


def _fingerprint(draft: Draft) -> bytes:
    # A retry may space or order its JSON differently, in `data` too.
    parsed = msgspec.json.decode(msgspec.json.encode(draft))
    return sha256(msgspec.json.encode(parsed, order="sorted")).digest()


def find_post(account: int, key: str, draft: Draft) -> int | None:
    """Return the post that was already published with this key, if any."""
    for post, fingerprint in _FIND.rows(account=account, key=key, lifetime=LIFETIME):
        if fingerprint != _fingerprint(draft):
            detail = "This Idempotency-Key has been used with another body."
            raise Invalid("idempotency_key_reused", detail, field="Idempotency-Key")
        return int(post)
    return None


def remember(account: int, key: str, draft: Draft, post: int) -> None:
    _REMEMBER.run(account=account, key=key, fingerprint=_fingerprint(draft), post=post)


def prune() -> None:
    IdempotencyKey.objects.filter(created_at__lt=Now() - LIFETIME).delete()
