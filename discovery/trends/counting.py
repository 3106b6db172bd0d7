"""The passes that keep trends up to date.

A pass reads new posts and events, and counts the posts and tags that they name. It then counts
the other stored ones, whose acts have aged. A full pass reads all that can still count, and so
finds what an edit, a backdated post or a restored one has changed.
"""

from datetime import timedelta

from django.conf import settings

from core import ids
from core.jobs import outbox
from core.jobs.passes import COMMIT_LAG, Passes, Stage, end_of_slice
from core.models import Pass
from discovery.trends import posts, tags
from discovery.trends.rules import WINDOW

LOOK_BACK = ids.span(timedelta(days=3))
"""How far back a requested pass reads. An imported like has no event, and is found by its post."""


def _ids_to_read(progress: Pass) -> tuple[int, int]:
    after, until = progress.after - COMMIT_LAG, progress.until
    if progress.is_full:
        after = min(after, until - WINDOW)
    return max(after, until - LOOK_BACK), until


def _count_new(progress: Pass, after: int, last: int) -> int:
    last, until = end_of_slice(after, last), progress.until
    found_posts = posts.find(after=after, last=last, until=until)
    found_tags = tags.find(after=after, last=last, until=until)
    progress.lock()
    posts.add(found_posts, until)
    tags.add(found_tags, until, is_full=progress.is_full)
    return last


def _count_remaining(progress: Pass, after: int, last: int) -> int:
    progress.lock()
    until, is_full = progress.until, progress.is_full
    has_more = posts.count_remaining(until) or tags.count_remaining(until, is_full=is_full)
    return after if has_more else last


PASSES = Passes(
    outbox.JobKind("count_trends", heavy=True, shared=True, optional=True),
    # The second stage has a few hundred rows at most. A range of one number is never split.
    [Stage(_ids_to_read, _count_new), Stage(lambda _: (0, 1), _count_remaining)],
    interval=timedelta(minutes=1),
    full_interval=timedelta(hours=1),
    priority=outbox.BACKGROUND - 1,  # Before other heavy jobs, some of which run for many minutes.
    is_enabled=lambda: settings.FEEDSITE_DISCOVERY,
)


def count_without(account: int) -> None:
    """Remove an erased account from the stored trends."""
    list(Pass.objects.select_for_update().filter(name=PASSES.kind))
    until = ids.generate()
    posts.count_without(account, until)
    tags.count_without(account, until)
