"""The columns that a kind of file has, and how a file's own names are matched to them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field

_CAMEL_CASE_BREAK = re.compile(r"(?<=[a-z]{2})(?=[A-Z])")


@dataclass(frozen=True)
class Columns:
    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    ids: tuple[str, ...] = ()
    """The columns that hold the id of an account or a post."""
    times: tuple[str, ...] = ()
    flags: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()
    """The columns that hold free text, in which `NULL` is text and not a missing value."""
    structured: tuple[str, ...] = ()
    """The columns that JSON Lines may fill with an object or an array."""
    aliases: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    ambiguous: tuple[str, ...] = ()
    """The columns whose name other apps use for privacy or a state, as in a `type` of `draft`."""
    limiting: tuple[str, ...] = ()
    """The unknown columns that may say, in this kind of file, that a row does not apply."""
    edge_list: bool = False
    """Whether a file may have no header. Each line then holds the two required columns."""

    @property
    def names(self) -> tuple[str, ...]:
        return self.required + self.optional

    def spellings(self, name: str) -> list[str]:
        """Return the names that a file may use for a column, the preferred one first."""
        names = [name, *self.aliases.get(name, ())]
        return names + [f"{other}_id" for other in names if name in self.ids]

    def unconfirmed(self, mapped: Mapping[str, str]) -> set[str]:
        """Return the ambiguous columns that `--column` does not name. Their values are checked."""
        return set(self.ambiguous).difference(mapped, mapped.values())

    def match(
        self, theirs: Iterable[str], *, mapped: Mapping[str, str], ignored: Collection[str]
    ) -> dict[str, str]:
        """Return the file's name for each of our columns that it has."""
        usable = [name for name in theirs if name not in ignored]
        found = {ours: name for ours, name in mapped.items() if name in usable}
        free = [name for name in usable if name not in found.values()]
        for ours in self.names:
            present = [name for name in self.spellings(ours) if name in free]
            if present and ours not in mapped:
                found[ours] = present[0]
        return found


def column_name(spelling: str) -> str:
    """Return `created_at` for `Created At`, `created-at` and `createdAt`."""
    words = _CAMEL_CASE_BREAK.sub(" ", spelling.strip('\ufeff" \t\r\n'))
    return "_".join(words.lower().replace("-", " ").split())
