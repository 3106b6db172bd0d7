"""Finds the unknown columns that may limit who sees a row, or say that it no longer holds."""

import re
import shlex
from collections.abc import Iterable

from feedsite.transfer.cells import FLAGS
from feedsite.transfer.source import UnreadableFile

# A column with this many other values does not hold flags, so the rest of it need not be read.
_ENOUGH_VALUES = 1_000


def _names(*, parts: str, words: str) -> re.Pattern[str]:
    """Match a name that has one of the parts anywhere, or one of the words between separators."""
    return re.compile(f"{'|'.join(parts.split())}|(?<![a-z])({'|'.join(words.split())})(?![a-z])")


_TOPICS = {
    "a parent": _names(
        parts="parent ancest reply replied thread conversation",
        words="""root original repost reposted reblog reblogged retweet retweeted boost quote quoted
        share_of comment_on comment_to answer_to answered""",
    ),
    "privacy": _names(
        parts="""priva[ct] protect visib hidden secret restrict audience exclu unlisted permission
        recipient confidential sensitive nsfw discoverab viewable""",
        words="""public lock locked hide except only scope access acl direct dm to circle group
        sharing shared allow allowed deny denied""",
    ),
    "a state": _names(
        parts="""pending accept approv confirm reject declin enabled disabled draft schedul publish
        suspen silenc deactiv expir moderat""",
        words="""state status active inactive ban banned block blocked mute muted spam flag flags
        flagged requested until duration end ends ended closed""",
    ),
    "deletion": _names(
        parts="""delet remov erased erasing trash archiv discard tombstone purg destroy revok cancel
        taken_?down take_?down unfollow unlike unblock unmute unsave undone""",
        words="del gone dead",
    ),
}
_COUNT = re.compile(r"(.*_)?(count|total)s?|(n|num|number|count|total)_.*")
# The 0 and 1 of these are numbers. A column with no name is pandas' index.
_NUMBERS = re.compile(rf"{_COUNT.pattern}|(.*_)?(id|index|number|version)|(unnamed:.*)?")

_NO_VALUE = frozenset(["", "\\n", "null", "none", "nan", "na", "n/a", "-"])
_DIGITS = frozenset(["0", "1", "0.0", "1.0"])
_FLAG_WORD = re.compile(
    r"true|false|yes|no|on|off|public|private|protected|unlisted|direct|followers|friends|hidden"
    r"|pending|requested|accepted|draft|deleted|removed|blocked|suspended"
    r'|\{.*":\s*(true|false).*'
)


class UnknownColumn:
    def __init__(self, name: str) -> None:
        self.name = name
        topics = (topic for topic, names in _TOPICS.items() if names.search(name))
        self._topic = None if _COUNT.fullmatch(name) else next(topics, None)
        self._short_flags = FLAGS.keys() - (_DIGITS if _NUMBERS.fullmatch(name) else set())
        self._words = self._letters_and_digits = self._others = 0

    @property
    def needs_values(self) -> bool:
        return not self._topic and self._others < _ENOUGH_VALUES

    def note(self, cell: str) -> None:
        value = cell.strip().lower()
        if value in _NO_VALUE:
            return
        if _FLAG_WORD.fullmatch(value):
            self._words += 1
        elif value in self._short_flags:
            self._letters_and_digits += 1
        else:
            self._others += 1

    @property
    def danger(self) -> str | None:
        """Why an import may not leave the column out by itself."""
        if self._topic:
            return f"its name suggests {self._topic}"
        # `f` and `1` are flags only if the column has no `m` or `2`.
        if self._words > self._others or (self._letters_and_digits and not self._others):
            return "it holds flags"
        return None


def check(unknown: Iterable[UnknownColumn], *, ours: Iterable[str]) -> None:
    """Stop an import that would have to guess."""
    dangerous = [column for column in unknown if column.danger]
    if not dangerous:
        return
    names = [column.name for column in dangerous]
    raise UnreadableFile(
        "\n".join(
            [
                "Nothing was imported, because rows could be shown that should not be.",
                *(f"The column `{c.name}` is unknown, and {c.danger}." for c in dangerous),
                f"To read one as a column of ours ({', '.join(ours)}), add "
                f"--column {shlex.quote(f'OURS={names[0]}')}",
                "Otherwise, remove from the file the rows that must not be imported, and add "
                f"--ignore {shlex.quote(','.join(names))}",
            ]
        )
    )
