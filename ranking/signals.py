"""What is known at one moment about a viewer and some posts.

The live stores and the replay of a history both produce these types, and features are computed
only from them. Times are Unix seconds, and 0 means never.
"""

from dataclasses import dataclass, field
from datetime import timedelta
from enum import IntEnum, StrEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.db.sql import exists
from core.ids import SEQUENCE_BITS
from ranking.similarity import RECENT_ENGAGERS, Likeness, Similar

HALF_LIFE = timedelta(days=90)
"""The half-life of every total between accounts. A post's own counts do not decay."""
JUST_FOLLOWED = timedelta(hours=24)
MAX_DELAY_MINUTES = 7 * 24 * 60
PACE_SECONDS = (600, 3_600, 21_600)
MAX_PACE = 64
"""The pace counts at most so many accounts."""
NOBODY = -1

Records = NDArray[np.void]


class Feed(StrEnum):
    HOME = "home"
    FOR_YOU = "for_you"


class Interaction(IntEnum):
    LIKE = 0
    REPLY = 1
    REPOST = 2
    HIDE = 3


POST = np.dtype(
    [
        # A repost has its original's counts and content. Counts are of accounts but the author.
        ("likes", "f4"),
        ("replies", "f4"),
        ("reposts", "f4"),
        ("engagers", "f4"),
        ("engaged_at", "f8"),  # The last like, or the last account's first reply.
        ("author_given_at", "f8"),
        ("author_posts", "f4"),
        ("author_received", "f4"),
        ("author_given", "f4"),
        # The latest engagers come first, and `NOBODY` fills the rest. Times are whole seconds.
        ("recent_engagers", "i4", RECENT_ENGAGERS),
        ("recent_times", "u4", RECENT_ENGAGERS),
        ("pace", "u1", len(PACE_SECONDS)),  # The new engagers within each of `PACE_SECONDS`.
        ("has_image", "?"),
        ("has_video", "?"),
        ("is_repost", "?"),
        ("in_group", "?"),
        ("label", "i4"),  # Stands for its type and group. See `ranking.labels`.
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
    visited_at: float = 0
    """Its last engagement, unless `Signals.note_shown` knows of a later visit."""
    similar: Similar = Similar()


@dataclass(slots=True)
class Signals:
    """Each array has a row per candidate, newest first."""

    now: float
    ages: NDArray[np.float64]
    posts: Records
    affinities: Records
    activity: ViewerActivity
    interest: NDArray[np.float32] | None = None
    """Given for For You, and only for it: see `ranking.for_you`."""
    likeness: Likeness = field(init=False)

    def __post_init__(self) -> None:
        self.likeness = Likeness.of(self.posts, self.activity.similar, self.now)

    def note_shown(self, impressions: NDArray[np.float64]) -> None:
        """Move the last visit up to the newest candidate that the viewer has been shown."""
        if len(shown := impressions.nonzero()[0]):
            # The millisecond keeps rounding from making that post itself new.
            posted_at = self.now - self.ages[shown[0]] + 0.001
            self.activity = self.activity._replace(
                visited_at=max(self.activity.visited_at, posted_at)
            )

    @property
    def feed(self) -> Feed:
        return Feed.HOME if self.interest is None else Feed.FOR_YOU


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
