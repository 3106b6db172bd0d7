"""The copies of the delivery watermark in Redis, which also show when a server has lost writes.

A server may have lost writes if either of these holds:

- Its replication id has changed, as it does at a restart or a failover. A server that refuses INFO
  gives no id. There a new connection counts instead, since both events close the old one.
- The count of checks, kept beside the watermark, has not risen since this process last saw it. That
  shows older data even behind a proxy that keeps connections open.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from core.redis.store import Script
from feeds.store.keys import list_store, watermark_keys

_WATERMARK = Script(Path(__file__).parent / "lua" / "watermark.lua")


class _Copy(NamedTuple):
    """What watermark.lua returns."""

    history: bytes
    marked_history: bytes | None
    watermark: bytes
    checks: int


@dataclass(frozen=True, slots=True)
class WatermarkState:
    lost_above: int | None
    """Set if a server may have lost writes since it was marked: to the watermark that it still has."""
    copies: dict[bytes, _Copy]
    connection_epoch: object


_handled = WatermarkState(None, {}, None)
"""The last state whose losses this process has made up for."""


def lowest_watermark() -> int:
    """Return 0 if a watermark is missing."""
    marks = list_store().pipeline([(b"HGET", key, b"watermark") for key in watermark_keys()])
    return min(int(watermark or 0) for watermark in marks)


def watermark_state() -> WatermarkState:
    store, keys = list_store(), watermark_keys()
    replies = store.run_each(_WATERMARK, [([key], ()) for key in keys])
    copies = {key: _Copy(*reply) for key, reply in zip(keys, replies, strict=True)}
    epoch = store.connection_epoch
    doubtful = (
        int(copy.watermark) for key, copy in copies.items() if _may_have_lost(key, copy, epoch)
    )
    return WatermarkState(min(doubtful, default=None), copies, epoch)


def _may_have_lost(key: bytes, copy: _Copy, connection_epoch: object) -> bool:
    if copy.history != copy.marked_history:
        return True
    if connection_epoch is not _handled.connection_epoch and not copy.history:
        return True
    before = _handled.copies.get(key)
    return before is not None and copy.checks <= before.checks


def set_watermark(watermark: int, *, unless_changed: WatermarkState) -> None:
    """Say that every post up to `watermark` is delivered, but not where writes have since been lost.

    The caller must have made up for the losses in `unless_changed`.
    """
    global _handled
    _handled = unless_changed
    calls = [
        ([key], (copy.history, copy.checks, watermark)) for key, copy in _handled.copies.items()
    ]
    list_store().run_each(_WATERMARK, calls)
