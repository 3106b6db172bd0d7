"""What is known at one moment about a viewer and some posts.

The live stores and the replay of a history both produce these types, and features are computed
only from them. Times are Unix seconds, and 0 means never.
"""

from dataclasses import dataclass
from datetime import timedelta
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.db.sql import exists
from core.ids import SEQUENCE_BITS

HALF_LIFE = timedelta(days=90)
"""The half-life of every total between accounts. A post's own counts do not decay."""
JUST_FOLLOWED = timedelta(hours=24)
MAX_DELAY_MINUTES = 7 * 24 * 60

Records = NDArray[np.void]


class Interaction(IntEnum):
    LIKE = 0
    REPLY = 1
    REPOST = 2
    HIDE = 3


POST = np.dtype(
    [
        # A repost has its original's counts and content.
        ("likes", "f4"),
        ("replies", "f4"),
        ("reposts", "f4"),
        ("has_image", "?"),
        ("has_video", "?"),
        ("is_repost", "?"),
        ("engaged_at", "f8"),  # The last like or reply.
        ("author_posts", "f4"),
        ("author_received", "f4"),
        ("author_given", "f4"),
        ("author_given_at", "f8"),
    ],
    align=True,
)
AFFINITY = np.dtype(
    [
        ("given", "f4"),  # Engagements by the viewer with the author.
        ("given_at", "f8"),
        ("received", "f4"),
        ("received_at", "f8"),
        ("hides", "f4"),
        ("just_followed", "?"),
    ]
)


class ViewerActivity(NamedTuple):
    """A viewer's engagements with anyone."""

    given: float = 0
    given_at: float = 0
    delays: float = 0
    """The total of `delay_of` over them."""


@dataclass(slots=True)
class Signals:
    """Each array has a row per candidate, newest first."""

    now: float
    ages: NDArray[np.float64]
    posts: Records
    affinities: Records
    activity: ViewerActivity


def growth(seconds: Any) -> Any:
    """Return what one engagement at that time adds to a total.

    This is forward decay: later engagements add more, so a total is never rewritten as it ages.
    Dividing a total by the growth at some time gives its decayed value at that time.
    """
    return 2 ** (seconds / HALF_LIFE.total_seconds())


def delay_of(seconds: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return a post's age when it was engaged with, on a log scale, to limit outliers."""
    return np.log2(1 + np.clip(seconds / 60, 0, MAX_DELAY_MINUTES))


def seconds_of(ids: NDArray[np.int64]) -> NDArray[np.float64]:
    return (ids >> SEQUENCE_BITS) / 1000


def sql_seconds_of(id_: str) -> str:
    return f"(({id_} >> {SEQUENCE_BITS})::float8 / 1000)"


def sql_growth_at(id_: str) -> str:
    return f"power(2, {sql_seconds_of(id_)} / {HALF_LIFE.total_seconds()})"


def sql_delay_of(seconds: str) -> str:
    return f"(ln(1 + least(greatest(({seconds}) / 60, 0), {MAX_DELAY_MINUTES})) / ln(2))"


def sql_has_media(post: str, kind: str) -> str:
    """Return SQL for whether the post has an `image` or a `video`."""
    is_of_kind = f"starts_with(file ->> 'content_type', '{kind}/')"
    found = exists(f"jsonb_array_elements({post}.media) file WHERE {is_of_kind}")
    return f"({post}.media IS NOT NULL AND {found})"
