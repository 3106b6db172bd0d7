"""Runs inside the site's processes: the faults that no signal or command can cause or time."""

import asyncio
import os
import signal
import time
from functools import lru_cache
from unittest import mock

from accounts import tokens
from core.jobs import outbox
from feeds import actions
from feeds.fanout import delivery
from feeds.read import gate, rebuild
from notifications.stream import hub, streams
from notifications.webhooks import posting as webhooks
from posts import actions as posting
from posts import hydration, idempotency
from tests.faults.switches import FOLDER_VARIABLE, SMALL_CACHES_VARIABLE, Switches

switches = Switches(os.environ[FOLDER_VARIABLE])

# So that a handful of followers take several batches and several slices.
actions.BATCH_SIZE = delivery.BATCHES_PER_SLICE = 2

if os.environ.get(SMALL_CACHES_VARIABLE):  # They fill early, so that later growth is a leak.
    hydration._bodies._capacity = hydration._authors._capacity = 2**20
    tokens._read = lru_cache(maxsize=500)(tokens._read.__wrapped__)


def around(owner, name):
    """Replace a function with the decorated one, whose first argument is the original."""
    original = getattr(owner, name)
    return lambda hook: setattr(owner, name, lambda *args, **named: hook(original, *args, **named))


def hold(switch, note):
    if switches.read(switch):
        switches.note("held", note)
    while switches.read(switch):
        time.sleep(0.02)


@around(delivery, "follower_batches")
def disturb_fan_out(follower_batches, audiences, *, size):
    for timelines, _ in audiences:
        if str(timelines[0]) in switches.read("raise for"):
            raise ValueError("what a user wrote")
        if str(timelines[0]) in switches.read("die for"):
            os.kill(os.getpid(), signal.SIGKILL)
    return follower_batches(audiences, size=size)


@around(delivery, "_push_to_feeds")
def hold_after_a_batch(push_to_feeds, accounts, entries):
    push_to_feeds(accounts, entries)
    if len(accounts) == actions.BATCH_SIZE:
        hold("hold fan-out", os.getpid())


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


_leaked = []


@around(posting, "publish")
def leak(publish, *arguments, **options):
    if switches.read("leak"):
        _leaked.append(os.urandom(200_000))
    return publish(*arguments, **options)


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
def disable_outbox(record, kind, *arguments, **options):
    is_lost_post = kind == posting.DELIVER_POST and switches.read("no delivery")
    if not (is_lost_post or switches.read("no outbox")):
        record(kind, *arguments, **options)


with (
    mock.patch("posts.visible_posts.hidden_reason", return_value="NULL"),
    mock.patch("feeds.read.definition.left_out_reason", return_value="NULL"),
):
    _OPEN_GATES = {key: gate._gate(for_poll=key[0], plain=key[1]) for key in gate._GATES}


class SwitchedGates(dict):
    def __getitem__(self, key):
        return _OPEN_GATES[key] if switches.read("no gate") else super().__getitem__(key)


gate._GATES = SwitchedGates(gate._GATES)


@around(hub, "_sweep")
def disable_sweep(sweep):
    """A web process reads this switch once, when it gets its first stream."""
    if not switches.read("no sweep"):
        sweep()


@around(streams.Stream, "_poll")
def hold_between_pages(poll, stream, due):
    output = poll(stream, due)
    if stream.wants.cursor:
        hold("hold stream", os.getpid())
    return output


@around(webhooks, "post")
def drop_batch(post, client, batch):
    if not switches.read("no webhook"):
        return post(client, batch)
    for event in batch.events:
        switches.note("dropped", event.post_id)
    return asyncio.sleep(0)
