"""The scheduler's part of training: it starts a child process when the site has enough history.

Training takes minutes and hundreds of megabytes. In a process of its own it holds no worker, and
its memory is freed when it ends. It stores nothing until a model is complete, so if it is killed,
any scheduler starts it again.
"""

import subprocess
from datetime import timedelta

from django.conf import settings
from django.db import transaction
from django.db.models.functions import Now
from django.utils import timezone

from core.db.sql import Statement
from ranking import child_process
from ranking.models import Training

MIN_ENGAGEMENTS = 500
INTERVAL = timedelta(days=7)
"""A site also trains whenever its engagements have doubled, until they reach `MAX_COUNTED`."""
MAX_COUNTED = 20_000
"""Engagements are counted in at most so many rows of counts, which keeps the check short."""
CHECK_INTERVAL = timedelta(seconds=20)
"""Also the first wait after a kill. Each further kill makes that four times longer."""
MAX_WAIT = timedelta(days=1)

_COUNT = Statement(
    f"""
    SELECT coalesce(sum(likes + replies + reposts), 0)
    FROM (SELECT * FROM posts_counter LIMIT {MAX_COUNTED}) counts
    """
)

_child: subprocess.Popen[bytes] | None = None


def supervise() -> None:
    """Keep this scheduler's claim while its child runs, or start a child if training is due."""
    global _child
    if _child and _child.poll() is None:
        _keep_claim()
    elif settings.FEEDSITE_AUTO_TRAIN and claim():
        _child = child_process.start("ranking.learning.background")


@transaction.atomic
def claim() -> bool:
    """Return whether training is due, and if so keep other schedulers from starting it."""
    Training.objects.get_or_create(id=1)
    state = Training.objects.select_for_update().filter(not_before__lte=Now()).first()
    if state is None:
        return False
    # On a large site only the time can make it due, so most checks need no count.
    starts = is_due(state, MAX_COUNTED) and is_due(state, count_engagements())
    state.attempts = state.attempts + 1 if starts else 0
    _postpone(state)
    return starts


def count_engagements() -> int:
    return min(int(_COUNT.value()), MAX_COUNTED)


def record_end(engagements: int) -> None:
    Training.objects.update(
        attempts=0, ended_at=Now(), engagements=engagements, not_before=Now() + CHECK_INTERVAL
    )


@transaction.atomic
def record_shortage(feed: str, shortage: dict[str, int | str] | None) -> None:
    """Keep what a feed's last training lacked, or None if it made a model."""
    state, _ = Training.objects.select_for_update().get_or_create(id=1)
    state.shortages[feed] = shortage
    state.save(update_fields=["shortages"])


def enough_to_train_early(state: Training) -> int:
    return 2 * state.engagements


def is_due(state: Training, engagements: int) -> bool:
    if engagements < MIN_ENGAGEMENTS:
        return False
    is_old = state.ended_at is None or timezone.now() - state.ended_at > INTERVAL
    return is_old or engagements >= enough_to_train_early(state)


@transaction.atomic
def _keep_claim() -> None:
    for state in Training.objects.select_for_update():
        _postpone(state)


def _postpone(state: Training) -> None:
    kills = min(max(state.attempts - 1, 0), 10)
    state.not_before = Now() + min(CHECK_INTERVAL * 4**kills, MAX_WAIT)
    state.save(update_fields=["attempts", "not_before"])
