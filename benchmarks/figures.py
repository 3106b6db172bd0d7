"""What a benchmark returns."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Rival:
    """The same figure from a peer, or from feedsite under other conditions."""

    name: str
    value: float | None
    """None if it was not measured in this run."""


@dataclass(frozen=True)
class Target:
    side: Literal["at least", "at most"]
    bound: float

    def is_met_by(self, value: float) -> bool:
        return value >= self.bound if self.side == "at least" else value <= self.bound


@dataclass(frozen=True)
class Figure:
    name: str
    value: float
    against: Rival | None = None
    target: Target | None = None
    """Bounds the ratio if there is a rival, and otherwise the value."""

    @property
    def ratio(self) -> float | None:
        return self.value / self.against.value if self.against and self.against.value else None

    @property
    def meets_target(self) -> bool | None:
        """None if there is no target, or nothing to judge it by."""
        judged = self.ratio if self.against else self.value
        return self.target.is_met_by(judged) if self.target and judged is not None else None
