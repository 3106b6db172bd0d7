"""What posts and tags share: how long "now" is, and how many accounts make a trend."""

from datetime import timedelta

from django.utils import timezone

from core import ids

WINDOW = ids.span(timedelta(days=1))
"""Acts count for this long. Like the next, it is a difference between ids."""
HALF_LIFE = ids.span(timedelta(hours=6))
MIN_ACCOUNTS = 3
MAX_KEPT = 200
"""The most posts or tags that one slice counts, and that are kept by score."""


def window_start() -> int:
    return ids.first_at(timezone.now()) - WINDOW


def freshness(act: str) -> str:
    """Return SQL for the weight, at `$until`, of an act with that id."""
    return f"0.5::float ^ (($until - {act})::float / {HALF_LIFE})"
