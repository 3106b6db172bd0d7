"""What became of a file's rows."""

from dataclasses import dataclass
from typing import NamedTuple


class Refusal(NamedTuple):
    line: int
    reason: str

    def __str__(self) -> str:
        return f"line {self.line}: {self.reason}"


@dataclass
class Tally:
    added: int = 0
    present: int = 0
    skipped: int = 0
    refused: int = 0
    accounts_created: int = 0
    """Those that `follows` named and did not find."""

    def include(self, other: "Tally") -> None:
        self.added += other.added
        self.present += other.present
        self.skipped += other.skipped
        self.refused += other.refused
        self.accounts_created += other.accounts_created

    def __str__(self) -> str:
        return (
            f"{self.added:,} added, {self.present:,} already present, "
            f"{self.skipped:,} skipped, {self.refused:,} refused"
        )
