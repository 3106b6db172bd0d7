"""Replies and reposts that come before their target wait in a table for the end of the file."""

from collections.abc import Iterator
from contextlib import contextmanager

from core.db.sql import exists, int_array
from feedsite.transfer.batch import execute, fetch
from feedsite.transfer.kinds.posts.rows import STAGED

ROWS_PER_BATCH = 5_000

_ROW = """
    line, id, external_id, author, slot, audience, target, is_repost, content, words, media, data,
    excepted
"""


@contextmanager
def room() -> Iterator[None]:
    execute(f"CREATE TEMPORARY TABLE waiting (line bigint PRIMARY KEY, id bigint UNIQUE, {STAGED})")
    try:
        yield
    finally:
        execute("DROP TABLE IF EXISTS pg_temp.waiting")


def admit(condition: str) -> None:
    """Move rows here from the batch. They keep their ids, and so their place in a millisecond."""
    execute(
        f"""
        WITH early AS (DELETE FROM batch WHERE {condition} RETURNING {_ROW})
        INSERT INTO waiting ({_ROW}) TABLE early
        """
    )


def take(lines: list[int]) -> str:
    """Return a query that removes those rows and gives them."""
    return f"""
        WITH taken AS (DELETE FROM waiting WHERE line = ANY('{int_array(lines)}') RETURNING *)
        TABLE taken
    """


def lines_ready() -> Iterator[list[int]]:
    """Yield batches for the caller to take, until storing one frees no more."""
    has_target = exists("posts_post WHERE external_id = waiting.target")
    freed = True
    while freed:
        freed = False
        for lines in _pages(f"(target IS NULL OR {has_target})"):
            freed = True
            yield lines


def lines_left() -> Iterator[list[int]]:
    return _pages("true")


def _pages(condition: str) -> Iterator[list[int]]:
    after = 0
    while rows := fetch(
        f"""
        SELECT line FROM waiting WHERE line > {after} AND {condition}
        ORDER BY line LIMIT {ROWS_PER_BATCH}
        """
    ):
        lines = [line for (line,) in rows]
        yield lines
        after = lines[-1]
