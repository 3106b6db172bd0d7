"""Random histories, with background work late, repeated, reordered or lost, against a model."""

from contextlib import nullcontext

import pytest
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from core import outbox
from core.models import Job
from feeds import actions, delivery
from feeds.settling import settle
from tests.app import redis_down
from tests.feeds.model import Model, Post

HANDLES = ["a", "b", "c", "d", "e"]

handles = st.sampled_from(HANDLES)
limits = st.integers(1, 7)
picks = st.integers(0, 99)


class Feeds(RuleBasedStateMachine):
    def __init__(self, app):
        super().__init__()
        app.wipe()
        self.app = app
        self.users = {handle: app.account(handle) for handle in HANDLES}
        self.model = Model()
        self.snapshot = app.snapshot()
        self.since = {handle: user.page()["since"] for handle, user in self.users.items()}
        self.polled = {handle: set() for handle in HANDLES}
        self.caught_up = True

    def pick_post(self, pick):
        return self.model.posts[-1 - pick % len(self.model.posts)]

    # What users do

    @initialize(edges=st.lists(st.tuples(handles, handles), min_size=6, max_size=14))
    def start_with_a_graph(self, edges):
        for follower, followee in edges:
            self.follow(follower, followee)
        for user in self.users.values():
            user.page()

    @rule(authors=st.lists(handles, min_size=1, max_size=6))
    def publish(self, authors):
        for author in authors:
            self.model.posts.append(Post(self.users[author].publish(), author))
        self.caught_up = False

    @precondition(lambda self: self.model.posts)
    @rule(pick=picks)
    def delete(self, pick):
        post = self.pick_post(pick)
        self.users[post.author].delete(f"/v1/posts/{post.id}")
        post.deleted = True

    @rule(follower=handles, followee=handles)
    def follow(self, follower, followee):
        if follower != followee:
            self.users[follower].follow(self.users[followee])
            self.model.follows.setdefault((follower, followee), len(self.model.posts))

    @rule(follower=handles, followee=handles)
    def unfollow(self, follower, followee):
        self.users[follower].unfollow(self.users[followee])
        self.model.follows.pop((follower, followee), None)

    # What the background does, and what goes wrong

    @rule(order=st.lists(picks, min_size=1, max_size=6), killed=st.booleans())
    def run_slices_of_any_jobs(self, order, killed):
        for pick in order:
            if jobs := list(Job.objects.order_by("id")):
                job = jobs[pick % len(jobs)]
                if killed and job.kind == outbox.Kind.DELIVER_POST:
                    delivery.deliver(job.subject, job.position)  # Its progress is never saved.
                else:
                    Job.objects.update(priority=1)
                    Job.objects.filter(id=job.id).update(priority=0)
                    outbox.run_next_slice()

    @rule()
    def tick(self):
        settle()

    @rule()
    def catch_up(self):
        self.app.catch_up()
        self.caught_up = True

    @rule(pick=picks, everything=st.booleans())
    def lose_keys(self, pick, everything):
        keys = sorted(self.app.redis.keys("*{*") + self.app.redis.keys("settled"))
        if everything:
            self.app.redis.flushall()
        elif keys:
            self.app.redis.delete(keys[pick % len(keys)])

    @rule()
    def take_snapshot(self):
        self.snapshot = self.app.snapshot()

    @rule()
    def restore_snapshot(self):
        self.app.restore(self.snapshot)
        self.caught_up = False

    # What must hold

    @rule(viewer=handles, limit=limits, down=st.booleans())
    def read_feed(self, viewer, limit, down=False):
        with redis_down() if down else nullcontext():
            shown = self.users[viewer].feed(limit=limit)
        expected = self.model.feed(viewer)
        if not (self.caught_up or down):  # Others' posts may be late; nothing else may differ.
            own = set(self.model.timeline(viewer))
            expected = [post for post in expected if post in own or post in shown]
        assert shown == expected

    @rule(viewer=handles, limit=limits, down=st.booleans())
    def poll(self, viewer, limit, down=False):
        with redis_down() if down else nullcontext():
            found, self.since[viewer] = self.users[viewer].poll(self.since[viewer], limit=limit)
        news = self.model.news(viewer, start=0)
        assert found == [post for post in self.model.feed(viewer) if post in found]
        assert set(found) <= news
        self.polled[viewer].update(found)
        if self.caught_up or down:
            assert news <= self.polled[viewer]
        if self.caught_up:
            assert self.users[viewer].poll(self.since[viewer])[0] == []

    @rule(author=handles, viewer=handles, limit=limits)
    def read_timeline(self, author, viewer, limit):
        shown = self.users[viewer].all_ids(f"/v1/accounts/{author}/posts", limit=limit)
        assert shown == self.model.timeline(author)

    def teardown(self):
        self.catch_up()
        for viewer in HANDLES:
            self.read_feed(viewer, limit=3)
            self.poll(viewer, limit=3)


@pytest.fixture
def tiny_site(app, settings, low_threshold, monkeypatch):
    settings.FEEDSITE_FEED_CAP = 8
    monkeypatch.setattr(actions, "BATCH_SIZE", 2)
    monkeypatch.setattr(delivery, "BATCHES_PER_SLICE", 1)
    return app


@pytest.mark.parametrize("examples", [30, pytest.param(300, marks=pytest.mark.slow)])
def test_every_feed_matches_the_model(tiny_site, examples):
    run_state_machine_as_test(
        seed(examples)(lambda: Feeds(tiny_site)),
        settings=settings(
            max_examples=examples,
            stateful_step_count=50,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
