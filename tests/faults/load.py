"""Clients that keep a world busy. Their choices are seeded; how they interleave is not."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import islice

from benchmarks.waiting import wait_for
from tests.faults.world import Unserved


class Load:
    def __init__(self, world, *, seed=7):
        self._world, self._seed, self._stop = world, seed, threading.Event()
        self._pool, self._clients = ThreadPoolExecutor(32), []

    def __enter__(self):
        world = self._world
        for half in (slice(0, None, 2), slice(1, None, 2)):
            self._start(self._author, world.authors[half], pause=0.1)
            self._start(self._steady, world.steady[half], pause=0.01)
        self._start(self._historian, [world.historian], pause=0.5)
        self._start(self._restless, world.restless, pause=0.05)
        return self

    def __exit__(self, *_):
        self._stop.set()
        self._pool.shutdown()
        for client in self._clients:
            client.result()

    def saturate(self):
        """Add clients that read without a pause."""
        for _ in range(8):
            self._start(self._browse, self._world.steady, pause=0)

    def go_on(self, *, posts=15, reads=100, seconds=120):
        """Wait for that much more to be done. A clock would test less on a busy machine."""
        record = self._world.record
        posts, reads = posts + len(record.posts), reads + len(record.reads)

        def is_done():
            for client in filter(lambda client: client.done(), self._clients):
                client.result()
            return len(record.posts) >= posts and len(record.reads) >= reads

        wait_for(is_done, seconds=seconds)

    def _start(self, act, accounts, *, pause):
        dice = random.Random(self._seed + len(self._clients))

        def run():
            while not self._stop.wait(pause):
                with suppress(Unserved):
                    act(dice.choice(accounts), dice)

        self._clients.append(self._pool.submit(run))

    def _author(self, author, dice):
        world, roll = self._world, dice.random()
        own = [post for post in world.record.posts if post.author is author and not post.deleting]
        doomed, lasting = [post for post in own if post.is_doomed], self._lasting()
        if own and dice.random() < 0.3:
            world.edit(dice.choice(own[-3:]))
        if roll < 0.3 and doomed:
            world.delete(dice.choice(doomed))
        elif roll > 0.85 and lasting:
            world.reply(author, dice.choice(lasting))
        else:
            to = dice.choice([None, None, [world.club], [world.circle], [author, world.club]])
            world.publish(author, to=to, is_doomed=dice.random() < 0.3)

    def _historian(self, historian, _dice):
        self._world.publish(historian)

    def _steady(self, reader, dice):
        if dice.random() < 0.5:
            self._world.poll(reader)
        else:
            self._browse(reader, dice)

    def _browse(self, reader, dice):
        pages = self._world.pages(reader, limit=10, order=dice.choice(["latest", "ranked"]))
        list(islice(pages, 2))

    def _restless(self, reader, dice):
        world, author = self._world, dice.choice(self._world.authors + self._world.groups)
        if author in world.blocking[reader]:
            world.toggle_block(reader, author)
        elif author not in world.following[reader]:
            world.toggle_follow(reader, author)
        else:
            if theirs := [post for post in self._lasting() if self._is_from(author, post, reader)]:
                world.toggle_like(reader, dice.choice(theirs))
            change = dice.choice([world.toggle_follow, world.toggle_block, world.toggle_mute])
            change(reader, author)
        self._browse(reader, dice)

    def _is_from(self, timeline, post, reader):
        return timeline in post.timelines and self._world.wants(reader, post.author, [timeline])

    def _lasting(self):
        return [post for post in self._world.record.posts if not post.is_doomed]
