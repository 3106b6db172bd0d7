"""The time that ranking may take, which loading features and scoring share."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from django.db import DatabaseError
from psycopg.errors import QueryCanceled

from core.db.sql import PreparedStatement, short_lock_timeout

_ends_at: ContextVar[float | None] = ContextVar("ranking_ends_at", default=None)
_LIMIT_STATEMENTS = PreparedStatement(
    "SELECT set_config('statement_timeout', $milliseconds, true)", milliseconds="text"
)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise TimeoutError if the block takes longer. An enclosing limit applies too."""
    token = _ends_at.set(time.perf_counter() + min(seconds, seconds_left()))
    try:
        yield
        seconds_left()
    finally:
        _ends_at.reset(token)


def seconds_left() -> float:
    """Return the time left, which is infinite outside `within`, or raise TimeoutError."""
    ends_at = _ends_at.get()
    left = math.inf if ends_at is None else ends_at - time.perf_counter()
    if left <= 0:
        raise TimeoutError("Ranking took too long.")
    return left


def limit_statements() -> None:
    """Give each later statement of a `loading` block no more than the time that is now left."""
    if (left := seconds_left()) < math.inf:
        _LIMIT_STATEMENTS.run(milliseconds=str(math.ceil(left * 1000)))


@contextmanager
def loading() -> Iterator[None]:
    """Run a transaction in which PostgreSQL stops any statement that takes the time left."""
    try:
        with short_lock_timeout():
            limit_statements()
            yield
    except DatabaseError as error:
        if isinstance(error.__cause__, QueryCanceled):
            raise TimeoutError("Loading the features took too long.") from error
        raise
