"""One soak: the threads of clients and faults, the progress lines, and the verdict."""

import os
import random
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from tests.faults.checker import Findings
from tests.faults.listeners import listening
from tests.faults.load import Load
from tests.faults.soak.chaos import Chaos
from tests.faults.soak.client import PATIENCE_SECONDS, Stopped
from tests.faults.soak.community import Undecided, run_community
from tests.faults.soak.memory import Memory
from tests.faults.trial import verdict
from tests.faults.world import World
from tests.ops.helpers import programs

COMMUNITIES_AT_ONCE = 10
POSTS_IN_A_WORLD = 300
PROGRESS_SECONDS = 30
RESTARTS_UNTIL = 0.65
"""The share of a run after which processes are left alive, so that their memory can be judged."""


class Soak:
    def __init__(self, stage, *, seed, operations, minutes):
        self._stage, self._traffic, self._seed = stage, stage.traffic, seed
        self._operations, self._seconds = operations, 60 * minutes
        self._chaos, self._memory = Chaos(stage, seed), Memory()
        self._began, self._ends, self._failures = time.monotonic(), Counter(), []

    def run(self):
        """Raise the first failure, with what led to it in its notes."""
        steps = [self._cause_faults, self._run_world, *[self._run_community] * COMMUNITIES_AT_ONCE]
        threads = [threading.Thread(target=self._repeat, args=one) for one in enumerate(steps)]
        for thread in threads:
            thread.start()
        try:
            self._watch(threads)
        finally:
            self._traffic.aborted.set()
            for thread in threads:
                thread.join()
            print("\n".join(self._summary()))
        if self._failures:
            raise self._failures[0]
        set_aside = "SELECT array_agg(kind || ': ' || last_error) FROM core_job WHERE set_aside"
        assert not self._stage.rig.sql(set_aside), "Jobs were set aside."
        growing = self._memory.growing()
        assert not growing, "Memory keeps growing."
        self._stage.rig.site.run("audit")

    def _progress(self):
        seconds = time.monotonic() - self._began
        return max(self._traffic.total / self._operations, seconds / self._seconds)

    def _is_over(self):
        return self._progress() >= 1 or self._traffic.aborted.is_set()

    def _repeat(self, number, step):
        dice = random.Random(f"{self._seed} {number}")
        try:
            with suppress(Stopped):
                while not self._is_over():
                    step(dice)
        except Exception as error:
            error.add_note(self._context())
            self._failures.append(error)
            self._traffic.aborted.set()

    def _cause_faults(self, _dice):
        calm_until = (
            self._chaos.run_round(may_restart=self._progress() < RESTARTS_UNTIL) + time.monotonic()
        )
        while time.monotonic() < calm_until and not self._is_over():
            time.sleep(0.1)

    def _run_community(self, dice):
        try:
            run_community(self._stage, self._chaos, self._is_over, random_seed=dice.getrandbits(64))
            self._ends["communities checked"] += 1
        except Undecided:
            self._ends["communities ended by a repeated write with an ambiguous answer"] += 1

    def _run_world(self, dice):
        """A world's clients race with each other, and it has the streams and the webhook."""
        stage = self._stage
        world = World(stage.rig.site, remote=stage.client)
        with listening(world) as listeners:
            stage.receiver = listeners.receiver
            with Load(world, seed=dice.getrandbits(64)) as load:
                while True:
                    load.go_on(posts=5, reads=5, seconds=PATIENCE_SECONDS)
                    assert not world.record.wrongly_shown
                    if len(world.record.posts) >= POSTS_IN_A_WORLD or self._is_over():
                        break
            with self._chaos.calm():
                found = verdict(stage.rig, world, listeners, seconds=PATIENCE_SECONDS / 3)
        assert found == Findings(), found
        self._ends["worlds checked"] += 1
        self._ends["posts sent to streams"] += sum(len(one.posts) for one in listeners.streams)
        self._ends["events sent to the webhook"] += len(listeners.receiver.events)

    def _watch(self, threads):
        printed = time.monotonic()
        while alive := [thread for thread in threads if thread.is_alive()]:
            self._memory.sample(self._processes(), operations=self._traffic.total)
            if time.monotonic() - printed >= PROGRESS_SECONDS:
                printed = time.monotonic()
                print(f"{min(self._progress(), 1):4.0%}  {self._totals()}", flush=True)
            alive[0].join(2)

    def _processes(self):
        stage = self._stage
        parents = programs(stage.rig.site) | {
            "PostgreSQL primary": stage.primary.process.pid,
            "PostgreSQL standby": stage.standby.process.pid,
        }
        for kind, pid in parents.items():
            with suppress(psutil.NoSuchProcess):
                yield kind, (parent := psutil.Process(pid))
                yield from ((f"{kind}'s children", child) for child in parent.children())
        for server in [stage.rig.redis, *stage.cluster.nodes]:
            with suppress(psutil.NoSuchProcess):
                yield "Redis", psutil.Process(server.process.pid)
        yield "up", psutil.Process(stage.rig.site.process.pid)
        yield "the soak itself", psutil.Process()

    def _totals(self):
        total, seconds = self._traffic.total, time.monotonic() - self._began
        return (
            f"{total:,} operations in {seconds:,.0f} s ({total / seconds:.0f} a second), "
            f"{self._chaos.counts.total():,} faults in {self._chaos.rounds:,} rounds, "
            f"{self._traffic.unserved.total():,} attempts unserved, load {os.getloadavg()[0]:.1f}"
        )

    def _summary(self):
        traffic = self._traffic
        for title, counts in {
            "Operations": traffic.operations,
            "Refusals that the model expected": traffic.refusals,
            "Attempts that were not served, and were repeated": traffic.unserved,
            "Faults": self._chaos.counts,
            "Checks": self._ends,
        }.items():
            yield f"\n{title}"
            yield from (f"{count:>10,}  {name}" for name, count in sorted(counts.items()))
        yield "\nPrivate memory, with the process of each kind that grew most"
        yield from (f"  {line}" for line in self._memory.summary())
        yield f"\nSeed {self._seed}: {self._totals()}."
        yield f"The soak itself used {time.process_time():,.0f} s of CPU."
        yield f"The longest recovery after a round took {self._chaos.longest_recovery:.1f} s."

    def _context(self):
        """Return the latest faults and this thread's latest calls, in the order of time."""
        calls = [(at, " ".join(map(str, call))) for at, *call in self._traffic.thread.calls]
        faults = [(at, f"*** {what}") for at, what in list(self._chaos.history)]
        lines = [f"{_clock(at)} {text}" for at, text in sorted(calls + faults)]
        logs = Path(self._stage.rig.site.env["FEEDSITE_DATA"], "logs")
        (file := logs / f"{threading.get_native_id()}.calls").write_text("\n".join(lines))
        ending = f"Failed at {_clock(time.time())}, with seed {self._seed}."
        return "\n".join([*lines[-30:], ending, f"{file} has more, beside the site's logs."])


def _clock(moment):
    return time.strftime("%H:%M:%S", time.gmtime(moment)) + f"{moment % 1:.3f}"[1:]
