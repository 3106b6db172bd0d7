"""Validation of reports and decisions."""

from dataclasses import dataclass
from datetime import UTC, datetime

from core.errors import Invalid
from core.validation import check_text, is_blank

MAX_REASON_LENGTH = 1_000
PERMANENT = datetime(9999, 1, 1, tzinfo=UTC)
"""The `suspended_until` of a permanent suspension."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Who acts, and why."""

    moderator: str | None
    """A staff username. None means the server key."""
    reason: str = ""

    def __post_init__(self) -> None:
        check_text(self.reason, field="reason", max_length=MAX_REASON_LENGTH)


def check_report_reason(reason: str) -> str:
    if is_blank(check_text(reason, field="reason", max_length=MAX_REASON_LENGTH)):
        raise Invalid("invalid_field", "A report needs a `reason`.", field="reason")
    return reason
