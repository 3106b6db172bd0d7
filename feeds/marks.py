"""The copies of the settled mark in Redis, which also show when a server has lost writes."""

from dataclasses import dataclass
from pathlib import Path

from core.redis import Script
from feeds.placement import list_store, mark_keys

_MARK = Script(Path(__file__).parent / "lua" / "mark.lua")


@dataclass(frozen=True, slots=True)
class MarkState:
    mark: int
    """The lowest of the marks."""
    lost_above: int | None
    """Set if a server may have lost writes since it was marked: to the mark that it still has."""
    histories: dict[bytes, bytes]
    """For each mark, its server's replication id, which a restart or a failover changes."""


def mark_state() -> MarkState:
    keys = mark_keys()
    states = list_store().run_each(_MARK, [([key], ()) for key in keys])
    doubtful = (int(mark) for history, marked_history, mark in states if history != marked_history)
    return MarkState(
        mark=min(int(mark) for *_, mark in states),
        lost_above=min(doubtful, default=None),
        histories={key: history for key, (history, *_) in zip(keys, states, strict=True)},
    )


def set_mark(mark: int, *, unless_changed: MarkState) -> None:
    """Say that every post up to `mark` is delivered, but not where writes have since been lost."""
    calls = [([key], (history, mark)) for key, history in unless_changed.histories.items()]
    list_store().run_each(_MARK, calls)
