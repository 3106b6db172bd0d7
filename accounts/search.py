"""Finding accounts by their id or their name, in any letter case and with or without accents.

The id, the name and the name's last word each have an index in alphabetical order, which a prefix
search merges. So it reads only as far as its page needs. All the words of a name are in one more
index, which has no order. The SQL function `fold_name` removes letter case and accents.
"""

from collections.abc import Callable
from typing import NamedTuple

from accounts.models import Kind
from accounts.queries import BACKEND
from core.db.sql import PreparedStatement

MAX_SCANNED = 2_000
"""The most accounts that one statement reads."""


class Position(NamedTuple):
    """The last index entry that a search has passed."""

    text: str
    account: int


START = Position("", BACKEND)

_HAS_FOLDED_HANDLE = r"(kind = 'group' OR handle ~ '[^!-@\[-~]')"
_HANDLE, _NAME, _LAST_WORD = (
    f'fold_name({text}) COLLATE "C"'
    for text in ("handle", "name", "split_part(btrim(name), ' ', -1)")
)
_PREFIX = '(SELECT fold_name($text)) COLLATE "C"'
_HAS_WORDS = """name <> '' AND name_words(name) @@ (
    SELECT string_agg(quote_literal(word) || ':*', ' & ')::tsquery
    FROM unnest(tsvector_to_array(name_words($text))) word
)"""

MATCHES = f"""(
    {_PREFIX} <> '' AND ({_HANDLE} ^@ {_PREFIX} OR {_NAME} ^@ {_PREFIX} OR {_HAS_WORDS})
)"""
"""SQL for whether any search here finds a row by `$text`. It is for testing a few known rows."""


def _entries(text: str, *, where: str, is_first: str) -> str:
    """Return a scan of one index. An account that several have `is_first` in only one of them."""
    return f"""(
        SELECT {text} AS text, id, {is_first} AS is_first FROM accounts_account
        WHERE {where} AND {text} >= greatest({_PREFIX}, $past_text)
            AND {text} < {_PREFIX} || chr(1114111) AND ({text} > $past_text OR id > $past_account)
        ORDER BY 1, 2 LIMIT $scan
    )"""


def _indexes(kind: str) -> list[str]:
    of_kind, not_by_handle = f"kind = '{kind}'", f"NOT {_HANDLE} ^@ {_PREFIX}"
    scans = [
        _entries(_HANDLE, where=f"{of_kind} AND {_HAS_FOLDED_HANDLE}", is_first="true"),
        _entries(_NAME, where=f"{of_kind} AND name <> ''", is_first=not_by_handle),
        _entries(
            _LAST_WORD,
            where=f"{of_kind} AND name LIKE '% %'",
            is_first=f"{not_by_handle} AND NOT {_NAME} ^@ {_PREFIX}",
        ),
    ]
    if kind == Kind.PERSON:
        scans.append(_entries("handle", where="true", is_first=f"NOT {_HAS_FOLDED_HANDLE}"))
    return scans


def _by_prefix(kinds: list[str], where: str) -> PreparedStatement:
    # The last entry is returned even if it is left out, because the next statement starts there.
    return PreparedStatement(
        f"""
        SELECT text, id, found.handle, ordinal FROM (
            SELECT *, row_number() OVER (ORDER BY text, id ROWS UNBOUNDED PRECEDING) AS ordinal
            FROM ({" UNION ALL ".join(scan for kind in kinds for scan in _indexes(kind))}) entries
            WHERE {_PREFIX} <> '' ORDER BY text, id LIMIT $scan
        ) scanned LEFT JOIN LATERAL (
            SELECT handle FROM accounts_account a
            WHERE is_first AND a.id = scanned.id AND handle <> $text AND {where}
            OFFSET 0
        ) found ON true
        WHERE found.handle IS NOT NULL OR ordinal = $scan ORDER BY text, id LIMIT $limit
        """,
        viewer="int",
        text="text",
        past_text="text",
        past_account="int",
        scan="int",
        limit="int",
    )


class PrefixSearch:
    """A search by the start of an id, of a name or of a name's last word."""

    def __init__(self, *, where: str) -> None:
        """`where` is SQL for whether the account `a` may be found. It may use `$viewer`."""
        self._by_prefix = {
            kind: _by_prefix([kind] if kind else Kind.values, where)
            for kind in [None, *Kind.values]
        }
        self._exact = PreparedStatement(
            f"""
            SELECT handle FROM accounts_account a
            WHERE handle = $text AND kind = coalesce($kind, kind) AND {where}
            """,
            viewer="int",
            text="text",
            kind="text",
        )

    def find(
        self,
        text: str,
        *,
        limit: int,
        kind: str | None = None,
        past: Position | None = None,
        viewer: int = BACKEND,
        is_late: Callable[[], bool] = lambda: False,
    ) -> tuple[list[str], Position | None]:
        """Return the ids of a page of accounts, and where the next page starts if there is one."""
        found: list[tuple[str, Position]] = []
        if past is None and self._exact.value(viewer=viewer, text=text, kind=kind):
            found.append((text, START))
        position: Position | None = past or START
        while position and len(found) <= limit:
            rows = self._by_prefix[kind].rows(
                viewer=viewer,
                text=text,
                past_text=position.text,
                past_account=position.account,
                scan=MAX_SCANNED,
                limit=limit + 1 - len(found),
            )
            found += [(handle, Position(key, id_)) for key, id_, handle, _ in rows if handle]
            position = Position(*rows[-1][:2]) if rows and rows[-1][3] == MAX_SCANNED else None
            if is_late():
                break
        following = found[limit - 1][1] if len(found) > limit else position
        return [handle for handle, _ in found[:limit]], following


def _equal(text: str, *, where: str) -> str:
    return f"""(
        SELECT handle FROM accounts_account
        WHERE {where} AND {text} = {_PREFIX} AND erased_at IS NULL ORDER BY id LIMIT $limit
    )"""


_EQUAL_SCANS = [
    _equal("handle", where="true"),
    *(_equal(_HANDLE, where=f"kind = '{kind}' AND {_HAS_FOLDED_HANDLE}") for kind in Kind.values),
    *(_equal(_NAME, where=f"kind = '{kind}' AND name <> ''") for kind in Kind.values),
]
_EQUAL = PreparedStatement(" UNION ALL ".join(_EQUAL_SCANS), text="text", limit="int")
_BY_WORDS = PreparedStatement(
    f"SELECT handle FROM accounts_account WHERE {_HAS_WORDS} AND erased_at IS NULL LIMIT $limit",
    text="text",
    limit="int",
)


def equal_to(text: str, *, limit: int) -> list[str]:
    """Return the ids of accounts whose whole id, or else whole name, is the text."""
    rows = _EQUAL.rows(text=text, limit=limit)
    return list(dict.fromkeys(handle for (handle,) in rows))[:limit]


def with_words(text: str, *, limit: int) -> list[str]:
    """Return the ids of accounts in whose name each word of the text starts a word."""
    return [handle for (handle,) in _BY_WORDS.rows(text=text, limit=limit)]
