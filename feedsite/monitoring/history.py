"""The last hour of the measurements, at one sample a minute."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core import totals
from core.db.sql import Statement
from core.jobs import backlog
from core.metrics import Readings
from feedsite.monitoring.models import Sample
from notifications import metrics as notifications

MINUTE = timedelta(minutes=1)
MINUTES_KEPT = 60

# This uses the database's clock, so that schedulers on different machines agree.
_THIS_MINUTE = Statement("SELECT date_trunc('minute', now())")


@dataclass(frozen=True)
class Period:
    start: datetime
    minutes: int
    change: Readings
    """The increase of each counter and histogram during the period."""
    end: Readings
    """The value of each gauge at the end of the period."""


@dataclass(frozen=True)
class Hour:
    start: datetime
    by_minute: list[Period | None]
    """An item is None where a sample is missing. The last minute has not ended yet."""
    whole: Period
    is_being_sampled: bool


def current_readings() -> Readings:
    return {**totals.read(), **backlog.read(), **notifications.read_gauges()}


def take_sample() -> None:
    """Save a sample for this minute if there is none, and delete samples too old to show."""
    minute = _THIS_MINUTE.value()
    _, created = Sample.objects.get_or_create(
        minute=minute, defaults={"readings": current_readings}
    )
    if created:
        Sample.objects.filter(minute__lt=minute - MINUTES_KEPT * MINUTE).delete()


def last_hour() -> Hour:
    now = _THIS_MINUTE.value()
    minutes = [now - ago * MINUTE for ago in reversed(range(MINUTES_KEPT))]
    samples = dict(Sample.objects.filter(minute__in=minutes).values_list("minute", "readings"))
    is_being_sampled = now in samples or now - MINUTE in samples
    # The current readings are used as the next sample, so that the plots reach the present.
    end = now + MINUTE if now in samples else now
    samples[end] = current_readings()

    def period(start: datetime, stop: datetime) -> Period:
        before, after = samples[start], samples[stop]
        change = {key: value - before.get(key, 0) for key, value in after.items()}
        return Period(start, max((stop - start) // MINUTE, 1), change, after)

    by_minute = [
        period(minute, minute + MINUTE) if {minute, minute + MINUTE} <= samples.keys() else None
        for minute in minutes
    ]
    return Hour(minutes[0], by_minute, period(min(samples), end), is_being_sampled)
