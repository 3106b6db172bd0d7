"""One fault from start to end: load, the fault, healing with no operator, and the verdict."""

import time
from contextlib import contextmanager
from dataclasses import dataclass

import psycopg

from benchmarks.waiting import wait_for
from tests.faults.checker import Findings, examine, examine_streams, examine_webhook, missing
from tests.faults.listeners import Listeners, listening
from tests.faults.load import Load
from tests.faults.world import Unserved, World

RECOVERY_SECONDS = 30
HEADING = (
    "| Fault | Operations | Lost | Wrongly shown | Reads served | Time to recover |\n"
    "|---|--:|--:|--:|--:|--:|"
)


@dataclass
class Trial:
    world: World
    load: Load
    listeners: Listeners
    ended_at: float | None = None

    def end_fault(self):
        """Start the clock of healing. Otherwise it starts at the end of the block."""
        self.ended_at = time.monotonic()


@contextmanager
def trial_on(rig, fault, *, report, least_served=0.999):
    """The block causes the fault and ends it, while the clients carry on."""
    world = World(rig.site)
    record = world.record
    with listening(world) as listeners:
        # Starting to pull an author rebuilds feeds, which must not happen to cover up a fault.
        world.publish(world.authors[0], to=world.pulled)
        is_pulled = "SELECT NOT still_pushed FROM feeds_pulledauthor WHERE account_id = %s"
        wait_for(lambda: all(rig.sql(is_pulled, rig.number_of(one)) for one in world.pulled))
        with Load(world) as load:
            load.go_on(posts=8, reads=30)
            trial, calm_reads = Trial(world, load, listeners), len(record.reads)
            yield trial
            if trial.ended_at is None:
                trial.end_fault()
            _wait_until_healed(rig, world, deadline=trial.ended_at + RECOVERY_SECONDS)
            healing = time.monotonic() - trial.ended_at
            reads = record.reads[calm_reads:]
            load.go_on(posts=4, reads=20)
        found = verdict(rig, world, listeners)
    served = 1 - reads.count(None) / len(reads)
    operations = len(record.reads) + len(record.writes)
    missed = found.missed_by_polls + found.missed_by_streams + found.missed_by_webhook
    lost = len({post for _, post in found.lost + missed})
    report(
        f"| {fault} | {operations:,} | {lost} | {len(found.wrongly_shown)} "
        f"| {served:.1%} of {len(reads):,} | {healing:.1f} s |"
    )
    assert found == Findings(), found
    assert healing < RECOVERY_SECONDS
    assert served >= least_served
    if least_served:
        assert all(record.writes), "A write was refused."


def verdict(rig, world, listeners, *, seconds=RECOVERY_SECONDS):
    """Examine a world whose clients have stopped, once the last of their posts is delivered."""
    newest = max(int(post.id) for post in world.record.posts)
    last_job = rig.sql("SELECT coalesce(max(id), 0) FROM core_job")
    has_history = "SELECT true FROM core_job WHERE kind = 'history_added' AND id <= %s"
    wait_for(
        lambda: rig.is_delivered(newest) and not rig.sql(has_history, last_job),
        "The world's posts were not delivered in time.",
        seconds=max(seconds, RECOVERY_SECONDS),
        every=0.2,
    )
    found = examine(world)
    examine_webhook(world, listeners.receiver, found, seconds=seconds)
    examine_streams(world, listeners.streams, found, seconds=seconds)
    return found


def _wait_until_healed(rig, world, *, deadline):
    """Publish anew, and wait until that post and all before it are delivered and shown."""
    probe = world.publish(world.authors[-1])
    posts = list(world.record.posts)

    def is_healed():
        return rig.is_delivered(int(probe.id)) and not any(
            missing(world, reader, posts, world.whole_feed(reader)) for reader in world.steady
        )

    outages = (Unserved, psycopg.OperationalError)
    wait_for(is_healed, seconds=deadline - time.monotonic(), despite=outages)
