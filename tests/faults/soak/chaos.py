"""Draws rounds of faults from a seed, and lets the site recover after each round."""

import random
import threading
import time
from collections import Counter, deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

from benchmarks.waiting import wait_for
from tests.faults.soak.client import PATIENCE_SECONDS
from tests.faults.soak.faults import FAULTS

MOST_AT_ONCE = 4
HOLD_SECONDS = (0.5, 1, 2, 3, 6, 12)
"""The longest passes the deadline of a write, and the time after which the lists are given up."""
CALM_SECONDS = (3, 20)


class Chaos:
    def __init__(self, stage, seed):
        self._stage, self._dice = stage, random.Random(seed)
        self.counts, self.history = Counter(), deque(maxlen=24)
        self.rounds, self.longest_recovery = 0, 0
        self._in_round, self._wanting_calm = threading.Lock(), []

    def run_round(self, *, may_restart):
        """Cause up to four faults that overlap, and return for how long to leave the site calm."""
        dice = random.Random(self._dice.random())
        allowed = [fault for fault in FAULTS if may_restart or not fault.restarts]
        drawn = dice.sample(allowed, dice.randint(2, MOST_AT_ONCE))
        faults = {fault.target: (fault, random.Random(dice.random())) for fault in drawn}
        while self._wanting_calm:
            self._stage.traffic.pause(0.1)
        with self._in_round, ThreadPoolExecutor(MOST_AT_ONCE) as pool:
            self.rounds += 1
            for running in [pool.submit(self._cause, *one) for one in faults.values()]:
                running.result()
            self._recover()
        return dice.uniform(*CALM_SECONDS)

    def _cause(self, fault, dice):
        time.sleep(dice.random())
        self.history.append((time.time(), f"begins: {fault.name}"))
        hold = partial(self._stage.traffic.aborted.wait, dice.choice(HOLD_SECONDS))
        try:
            fault.cause(self._stage, dice, hold)
        except Exception as error:
            error.add_note(f"The soak could not cause or end the fault `{fault.name}`.")
            raise
        self.history.append((time.time(), f"ends: {fault.name}"))
        self.counts[fault.name] += 1

    def _recover(self):
        stage, began = self._stage, time.monotonic()
        stage.configure_redis()
        stage.client().put("/v1/accounts/probe-0", {})
        stage.client(account="probe-0").publish()
        stage.wait_for_jobs("deliver_post", inboxes=True)
        self.longest_recovery = max(self.longest_recovery, time.monotonic() - began)
        self.history.append((time.time(), "recovered"))

    @contextmanager
    def calm(self):
        """Wait until the site has recovered, and start no fault during the block."""
        self._wanting_calm.append(None)
        try:
            with self._in_round:
                pass
            yield
        finally:
            self._wanting_calm.pop()

    def eventually(self, find_missing):
        """Fail if something stays missing. No fault starts meanwhile: a rebuild would hide it."""
        if find_missing():
            with self.calm():
                try:
                    wait_for(lambda: not find_missing(), seconds=PATIENCE_SECONDS / 6, every=0.5)
                except Exception as error:
                    raise AssertionError(f"Lost or missed: {find_missing()}") from error
