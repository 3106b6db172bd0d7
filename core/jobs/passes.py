"""Background work that is repeated in passes, which any number of workers can share.

A pass covers what is new since the one before. A full pass also covers the past. A pass has
stages, and each stage goes through a range of numbers, such as ids, in short slices.

What remains of the range is stored as parts. A slice locks one part, and commits its work together
with the part's new start. So nothing is done twice or missed, also if a worker is killed. While
the site has capacity to spare, a worker splits its part and records a job for one more worker.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from core import ids
from core.db.sql import Statement
from core.jobs import outbox, pacing
from core.models import Job, Pass, PassPart

COMMIT_LAG = ids.span(timedelta(seconds=10))
"""A write may commit this long after its id was generated."""
RETRY_AFTER = timedelta(hours=1)
"""How long a job that was set aside keeps a new one from being recorded."""
SLICE_ROWS = 10_000

_FIRST_JOB, _EXTRA_JOB = 0, 1

_SLICE_END = Statement(
    """
    SELECT least(
        (SELECT id FROM posts_post WHERE id > $after ORDER BY id OFFSET $rows LIMIT 1),
        (SELECT id FROM core_event WHERE id > $after ORDER BY id OFFSET $rows LIMIT 1),
        $last
    )
    """,
    after="bigint",
    last="bigint",
    rows="int",
)


def end_of_slice(after: int, last: int) -> int:
    """Return the id up to which one slice can read the posts and events in a range."""
    return int(_SLICE_END.value(after=after, last=last, rows=SLICE_ROWS))


@dataclass(frozen=True)
class Stage:
    bounds: Callable[[Pass], tuple[int, int]]
    """Returns `after` and `last`: the stage covers the numbers above the one, up to the other."""
    work: Callable[[Pass, int, int], int]
    """Does a slice at the start of such a range, and returns the last number that it covered.

    It must call `Pass.lock` before it writes rows that the slices of other ranges write too.
    """


@dataclass
class Passes:
    kind: outbox.JobKind
    stages: Sequence[Stage]
    interval: timedelta
    full_interval: timedelta | None = None
    """Without it, only the first pass is full, and those that are requested."""
    lag: int = 0
    """A scheduled pass that is not full leaves the ids of this last span to the next one."""
    priority: int = outbox.BACKGROUND
    is_enabled: Callable[[], bool] = lambda: True

    def schedule(self) -> None:
        """Record a job if a pass is due, so that the scheduler does not run it."""
        if self.is_enabled() and not self._progress().has_covered(_ago(self.interval)):
            is_current = Q(set_aside=False) | Q(not_before__gt=timezone.now() - RETRY_AFTER)
            if not Job.objects.filter(is_current, kind=self.kind, subject=_FIRST_JOB).exists():
                outbox.record(self.kind, _FIRST_JOB, priority=self.priority)

    def run_job(self, subject: int, _position: int) -> int | None:
        if not self.is_enabled() or (subject == _EXTRA_JOB and pacing.is_busy()):
            return None
        return 0 if self.run_slice(up_to=_ago(self.interval), in_job=True) else None

    def request_full(self) -> None:
        """Have a full pass run soon, because rows were added with past times."""
        Pass.objects.filter(name=self.kind).update(full_requested=True)

    def catch_up(self) -> None:
        """Cover all that has happened until now. It needs no worker."""
        now = ids.generate()
        while self.is_enabled() and self.run_slice(up_to=now):
            pass

    def run_full(self) -> None:
        self.request_full()
        self.catch_up()

    @transaction.atomic
    def run_slice(self, *, up_to: int, in_job: bool = False) -> bool:
        """Continue the pass, or start one if `up_to` is not covered. Return whether to go on.

        If others hold all the parts, a job ends, and any other caller waits.
        """
        part = self._parts().select_for_update(skip_locked=in_job).first()
        progress = self._progress()
        if part is None:
            progress.lock()
            if progress.stage is not None:
                return not in_job
            if progress.has_covered(up_to):
                return False
            self._begin(progress, up_to)
            return True
        assert progress.stage is not None
        part.after = self.stages[progress.stage].work(progress, part.after, part.last)
        if part.after < part.last:
            if in_job and pacing.has_spare_capacity():
                self._share(part)
            part.save()
        else:
            progress.lock()  # So that exactly one of the workers finds that no part is left.
            part.delete()
            if not self._parts().exists():
                self._open_stage(progress, progress.stage + 1)
        return True

    def _progress(self) -> Pass:
        return Pass.objects.get_or_create(name=self.kind)[0]

    def _parts(self) -> QuerySet[PassPart]:
        return PassPart.objects.filter(name=self.kind)

    def _begin(self, progress: Pass, up_to: int) -> None:
        progress.after, now = 0 if progress.full_requested else progress.until, ids.generate()
        is_old = self.full_interval is not None and progress.last_full < _ago(self.full_interval)
        if progress.full_requested or is_old:
            progress.until = progress.last_full = now
        else:
            progress.until = max(up_to, now - self.lag)
        progress.full_requested = False
        self._open_stage(progress, 0)

    def _open_stage(self, progress: Pass, first: int) -> None:
        """Go to the next stage that has anything to cover, or end the pass."""
        progress.stage = None
        for number in range(first, len(self.stages)):
            after, last = self.stages[number].bounds(progress)
            if after < last:
                progress.stage = number
                PassPart.objects.create(name=self.kind, after=after, last=last)
                break
        progress.save()

    def _share(self, part: PassPart) -> None:
        """See that a part and a job are waiting for one more worker."""
        free = self._parts().exclude(id=part.id).select_for_update(skip_locked=True)
        middle = (part.after + part.last) // 2
        if middle > part.after and free.first() is None:
            PassPart.objects.create(name=self.kind, after=middle, last=part.last)
            part.last = middle
        outbox.record_once(self.kind, _EXTRA_JOB)


def _ago(age: timedelta) -> int:
    return ids.first_at(timezone.now() - age)
