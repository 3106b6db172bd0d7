"""Runs inside the site's processes: the faults that no signal or command can cause or time."""

import os
import signal
import time
from functools import partial
from unittest import mock

from core.jobs import outbox
from feeds import actions
from feeds.fanout import delivery
from feeds.read import gate, rebuild
from posts import actions as posting
from posts import idempotency
from tests.faults.switches import FOLDER_VARIABLE, Switches

switches = Switches(os.environ[FOLDER_VARIABLE])

# So that a handful of followers take several batches and several slices.
actions.BATCH_SIZE = delivery.BATCHES_PER_SLICE = 2


def around(owner, name):
    """Replace a function with the decorated one, whose first argument is the original."""
    return lambda hook: setattr(owner, name, partial(hook, getattr(owner, name)))


def hold(switch, note):
    if switches.read(switch):
        switches.note("held", note)
    while switches.read(switch):
        time.sleep(0.02)


@around(delivery, "follower_batch")
def disturb_fan_out(follower_batch, author, *, past, size):
    if past:
        hold("hold fan-out", os.getpid())
    if str(author) in switches.read("raise for"):
        raise ValueError("what a user wrote")
    if str(author) in switches.read("die for"):
        os.kill(os.getpid(), signal.SIGKILL)
    return follower_batch(author, past=past, size=size)


@around(idempotency, "remember")
def hold_before_commit(remember, account, key, draft, post):
    remember(account, key, draft, post)
    if str(account) in switches.read("hold commit"):
        hold("hold commit", post)


@around(posting, "publish")
def hold_after_commit(publish, *arguments, **options):
    post = publish(*arguments, **options)
    hold("hold answer", os.getpid())
    return post


_rebuilding = []


@around(rebuild, "_claim_and_fill")
def count_rebuilds(claim_and_fill, *arguments):
    _rebuilding.append(None)
    try:
        if switches.read("slow rebuilds"):
            switches.note("rebuilds at once", len(_rebuilding))
            time.sleep(0.2)
        return claim_and_fill(*arguments)
    finally:
        _rebuilding.pop()


@around(outbox, "record")
def disable_outbox(record, *arguments, **options):
    if not switches.read("no outbox"):
        record(*arguments, **options)


with (
    mock.patch("posts.visible_posts.hidden_reason", return_value="NULL"),
    mock.patch("feeds.read.definition.left_out_reason", return_value="NULL"),
):
    _OPEN_GATE = gate._gate(for_poll=False)


class SwitchedGates(dict):
    def __getitem__(self, key):
        return _OPEN_GATE if switches.read("no gate") else super().__getitem__(key)


gate._GATES = SwitchedGates(gate._GATES)
