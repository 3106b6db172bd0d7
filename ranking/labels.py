"""Posts' types and groups. A cached record has no room for text, so it holds a number for both."""

from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from posts.models import DEFAULT_TYPE

MAX_LABELS = 100_000


class Label(NamedTuple):
    type: str = DEFAULT_TYPE
    group: str = ""


_numbers = {Label(): 0}
_labels = {0: Label()}
_unused = count(1)


def number_of(label: Label) -> int:
    if label not in _numbers:
        number = next(_unused)
        _labels[number], _numbers[label] = label, number
    return _numbers[label]


def forget_if_full() -> bool:
    """Return whether the numbers were forgotten, in which case their records must be too."""
    if len(_labels) < MAX_LABELS:
        return False
    _numbers.clear()
    _labels.clear()
    _numbers[Label()], _labels[0] = 0, Label()
    return True


@dataclass(slots=True)
class Labels:
    """A label for each post. They are looked up only if a scorer asks for them."""

    numbers: NDArray[np.int32]
    known: dict[int, Label] | None = None
    """Set in a scorer's process, which does not have the web process's numbers."""

    def each(self) -> list[Label]:
        known = self.known or _labels
        return [known[number] for number in self.numbers.tolist()]

    def take(self, indices: NDArray[np.integer[Any]]) -> "Labels":
        return Labels(self.numbers.take(indices), self.known)

    def __reduce__(self) -> tuple[Any, ...]:
        return Labels, (self.numbers, dict(zip(self.numbers.tolist(), self.each(), strict=True)))
