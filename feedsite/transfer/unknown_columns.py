"""Finds the unknown columns that may limit who sees a row, or say that it is no longer valid."""

import re
import shlex
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

from accounts.models import Account, Kind
from accounts.rules import is_handle
from feedsite.transfer.cells import FLAGS
from feedsite.transfer.columns import Columns, column_name
from feedsite.transfer.source import UnreadableFile

# A column with this many different values does not hold flags, so the rest of it is not read.
_ENOUGH_VALUES = 1_000
_KEPT_LENGTH = 40


def _names(*, parts: str, words: str) -> re.Pattern[str]:
    """Match a name that has one of the parts anywhere, or one of the words between separators."""
    return re.compile(f"{'|'.join(parts.split())}|(?<![a-z])({'|'.join(words.split())})(?![a-z])")


_TOPICS = {
    "a parent": _names(
        parts="parent ancest reply replied thread conversation",
        words="""root original repost reposted reblog reblogged retweet retweeted boost quote quoted
        share_of comment_on comment_to answer_to answered respon(se|ds?)_to
        ^(post|comment|topic)_?id""",
    ),
    "an end": _names(
        parts="expir valid_?(to|till|thr)", words="until duration end ends ended (date|active)_to"
    ),
    "privacy": _names(
        parts="""priv[aeé] protect visib hidden secret restrict audience exclu unlisted permission
        recipient confidential sensitive nsfw discoverab viewable receiver addressee""",
        words="""public lock locked hide except only scope access acl direct dm to circle group
        sharing shared share_?with allow allowed deny denied password$""",
    ),
    "a state": _names(
        parts="""pending accept approv confirm reject declin enabled disabled draft schedul publish
        suspen silenc deactiv moderat""",
        words="""state status active inactive ban banned block blocked mute muted spam flag flags
        flagged requested closed""",
    ),
    "deletion": _names(
        parts="""delet remov erased erasing trash archiv discard tombstone purg destroy revok cancel
        taken_?down take_?down unfollow unlike unblock unmute unsave undone""",
        words="del gone dead",
    ),
}
_COUNT = re.compile(r"(.*_)?(count|total)s?|(n|num|number|count|total)_.*")
# In these columns, 0 and 1 are numbers and not flags. A column with no name is pandas' index.
_NUMBERS = re.compile(rf"{_COUNT.pattern}|(.*_)?(id|index|number|version)|(unnamed:.*)?")

_NO_VALUE = frozenset(["", "\\n", "null", "none", "nan", "na", "n/a", "-"])
_DIGITS = frozenset(["0", "1", "0.0", "1.0"])
_FLAG_WORD = re.compile(
    r"true|false|yes|no|on|off|ja|nein|nee|nej|s[iíì]|oui|non|sim|n[aã]o|tak|nie|да|нет|是|否"
    r"|wahr|falsch|vrai|faux|verdadero|falso"
)
# One such value in a column is enough to stop the import.
_LIMITING_WORD = re.compile(
    r"(public|priv(ate?|ad[oa]|ée?)|protected|restricted|unlisted|secret|hidden|locked|direct|dm"
    r"|(close.?)?friends|followers|mutuals|only.?me|pending|requested|accepted|draft|deleted"
    r"|removed|trash(ed)?|blocked|banned|suspended)(.?(only|message|post))?"
)
# A key at any depth and the start of its value. JSON inside a JSON string has backslashes.
_JSON_MEMBER = re.compile(r'"([^"\\]+)\\?"\s*:\s*\\?"?([^"\\,\]}]*)')


@lru_cache(maxsize=1_000)
def _topic(spelling: str) -> str | None:
    name = column_name(spelling)
    topics = (topic for topic, names in _TOPICS.items() if names.search(name))
    return None if _COUNT.fullmatch(name) else next(topics, None)


class UnknownColumn:
    def __init__(self, name: str) -> None:
        self.name = name
        self._cause = f"its name suggests {topic}" if (topic := _topic(name)) else None
        self._values: Counter[str] = Counter()

    @property
    def needs_values(self) -> bool:
        return not self._cause and len(self._values) < _ENOUGH_VALUES

    def note(self, cell: str) -> None:
        if not cell.startswith(("{", "[")):
            self._values[cell[:_KEPT_LENGTH]] += 1
            return
        for key, value in _JSON_MEMBER.findall(cell):
            if topic := _topic(key):
                self._cause = f"its key `{key}` suggests {topic}"
            elif value in ("true", "false") or _LIMITING_WORD.fullmatch(value.lower()):
                self._cause = f"it holds flags, such as `{key}`"

    @property
    def risk(self) -> str | None:
        """Why the column must not be left out unless the user says so, or None if it may be."""
        if self._cause:
            return self._cause
        short_flags = FLAGS.keys() - (_DIGITS if _NUMBERS.fullmatch(self.name) else set())
        words = letters_and_digits = others = 0
        for cell, count in self._values.items():
            value = cell.strip().lower()
            if _LIMITING_WORD.fullmatch(value):
                return f"it holds flags, such as {cell!r}"
            if _FLAG_WORD.fullmatch(value):
                words += count
            elif value not in _NO_VALUE:
                letters_and_digits += value in short_flags
                others += 0 if value in short_flags else count
        # `f` and `1` are flags only if the column has no `m` or `2`.
        return "it holds flags" if words > others or (letters_and_digits and not others) else None

    def names_groups(self) -> bool:
        values = {cell.strip() for cell in self._values if cell.strip().lower() not in _NO_VALUE}
        groups = Account.objects.filter(handle__in=filter(is_handle, values), kind=Kind.GROUP)
        return not _COUNT.fullmatch(self.name) and 2 * groups.count() >= len(values) > 0


def _risk_of(column: UnknownColumn, ours: Columns) -> str | None:
    if column.name in ours.limiting:
        return "its name suggests a role"
    if not column.risk and "to" in ours.names and column.names_groups():
        return "it holds the ids of groups"
    return column.risk


def check(unknown: Iterable[UnknownColumn], *, ours: Columns) -> None:
    """Stop the import if leaving out an unknown column could show rows that should be hidden."""
    risks = {column.name: risk for column in unknown if (risk := _risk_of(column, ours))}
    if not risks:
        return
    names = list(risks)
    causes = "".join(
        f"The column `{name}` is {'ambiguous' if name in ours.ambiguous else 'unknown'}, "
        f"and {risk}.\n"
        for name, risk in risks.items()
    )
    read_as = names[0] if names[0] in ours.ambiguous else "OURS"
    raise UnreadableFile(
        f"Nothing was imported, because rows could be shown that should not be.\n{causes}"
        f"To read one as a column of ours ({', '.join(ours.names)}), add "
        f"--column {shlex.quote(f'{read_as}={names[0]}')}\n"
        "Otherwise, remove from the file the rows that must not be imported, and add "
        f"--ignore {shlex.quote(','.join(names))}"
    )
