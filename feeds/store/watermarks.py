"""The copies of the delivery watermark in Redis, which also show when a server has lost writes.

A server may have lost writes if either of these holds:

- Its replication id has changed, as it does at a restart or a failover. A server that refuses INFO
  gives no id. For it, a new connection is the sign, because both events close the old one.
- The count of checks, stored with the watermark, has not risen since this process last read it.
  This detects older data even behind a proxy that keeps connections open.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.redis.store import Script
from feeds.store.keys import list_store, watermark_keys

_WATERMARK = Script(Path(__file__).parent / "lua" / "watermark.lua")


class _Copy(NamedTuple):
    """What watermark.lua returns."""

    replication_id: bytes
    stored_replication_id: bytes | None
    watermark: bytes
    checks: int


@dataclass(frozen=True, slots=True)
class WatermarkState:
    lost_above: int | None
    """If a server may have lost writes, the watermark that it still has. Otherwise None."""
    copies: dict[bytes, _Copy]
    connection_epoch: object


_handled = WatermarkState(None, {}, None)
"""The last state whose lost writes this process has repaired."""


def lowest_watermark() -> int:
    """Return the lowest copy of the delivery watermark, or 0 if a copy is missing."""
    copies = list_store().pipeline([(b"HGET", key, b"watermark") for key in watermark_keys()])
    return min(int(watermark or 0) for watermark in copies)


def watermark_state() -> WatermarkState:
    store, keys = list_store(), watermark_keys()
    replies = store.run_each(_WATERMARK, [([key], ()) for key in keys])
    copies = {key: _Copy(*reply) for key, reply in zip(keys, replies, strict=True)}
    epoch = store.connection_epoch
    at_risk = (int(c.watermark) for key, c in copies.items() if _may_have_lost(key, c, epoch))
    return WatermarkState(min(at_risk, default=None), copies, epoch)


def _may_have_lost(key: bytes, copy: _Copy, connection_epoch: object) -> bool:
    if copy.replication_id != copy.stored_replication_id:
        return True
    if connection_epoch is not _handled.connection_epoch and not copy.replication_id:
        return True
    before = _handled.copies.get(key)
    return before is not None and copy.checks <= before.checks


def set_watermark(watermark: int, *, unless_changed: WatermarkState) -> None:
    """Store the delivery watermark, except on servers that lost writes after `unless_changed`.

    The caller must already have repaired the lost writes that `unless_changed` reports.
    """
    global _handled
    _handled = unless_changed
    copies = unless_changed.copies.items()
    calls = [([key], (copy.replication_id, copy.checks, watermark)) for key, copy in copies]
    list_store().run_each(_WATERMARK, calls)
