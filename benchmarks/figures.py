"""What a benchmark returns."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rival:
    """The same figure from a peer, or from feedsite under other conditions."""

    name: str
    value: float | None
    """None if it was not measured in this run."""
    is_peer: bool = False


def baseline(values: Sequence[float]) -> Rival:
    """Return the baseline's figure, given one for each site of `Run.both_sites`."""
    return Rival("the baseline", values[1] if len(values) > 1 else None)


@dataclass(frozen=True)
class Target:
    side: Literal["at least", "at most"]
    bound: float

    def share_of_bound(self, value: float) -> float:
        """Return the value as a share of the bound. Above 1, the target is missed."""
        return self.bound / value if self.side == "at least" else value / self.bound


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    against: Rival | None = None
    target: Target | None = None
    """Bounds the ratio if there is a rival, and otherwise the value."""
    cpu: str = ""
    """Milliseconds per request in each part of the site."""

    @property
    def ratio(self) -> float | None:
        return self.value / self.against.value if self.against and self.against.value else None

    @property
    def share_of_bound(self) -> float | None:
        """None if there is no target, or nothing to judge it by."""
        judged = self.ratio if self.against else self.value
        return self.target.share_of_bound(judged) if self.target and judged is not None else None
