"""Random calls are compared with a model, while jobs run late, twice, out of order or never."""

import io
import re

import pytest
from django.core.management import call_command
from hypothesis import HealthCheck, seed, settings
from hypothesis import strategies as st
from hypothesis.stateful import initialize, rule, run_state_machine_as_test

from core.jobs import outbox
from core.models import Job
from feeds import actions, queries
from feeds.fanout import delivery
from feeds.fanout.watermark import advance_watermarks
from feeds.read import gate
from notifications.inbox import queries as inbox
from posts.actions import DELIVER_POST
from tests.machine import model_lists
from tests.machine import strategies as some
from tests.machine.account_rules import AccountRules
from tests.machine.feed_rules import FeedRules
from tests.machine.for_you_rules import ForYouRules
from tests.machine.inbox_rules import InboxRules
from tests.machine.model import GROUPS, PEOPLE
from tests.machine.post_rules import PLAIN_DRAFT, post_from
from tests.machine.trend_rules import TrendRules


class NoWorkerRules(AccountRules, TrendRules, FeedRules, ForYouRules, InboxRules):
    @initialize(
        follows=st.lists(some.follows, min_size=16, max_size=26, unique=True),
        drafts=st.lists(some.drafts, min_size=4, max_size=8),
    )
    def start_with_a_graph(self, follows, drafts):
        """`g` is public, `h` is private, and anyone may post to `k`."""
        for pair in follows:
            self.follow(pair)
        self.toggle_private("h", asker="e")
        self.set_posting("k", "anyone")
        for membership in (("a", "g"), ("b", "h")):
            self.set_admin(membership, by="server", on=True)
        for viewer in PEOPLE:
            self.users[viewer].page()
        self.publish_plain(PEOPLE[:3])
        for fan in PEOPLE[1:]:
            self.react(fan, "likes", pick=2, on=True)
        self.publish(drafts)
        self.run_the_inboxes_job()

    @rule(pick=some.indices)
    def undo_a_like(self, pick):
        if likes := list(self.model.likes):
            fan, post = likes[pick % len(likes)]
            self.react(fan, "likes", self.model.posts[::-1].index(post), on=False)
            self.read_inbox(post.author or fan, limit=7)

    def teardown(self):
        if not self.model.posts:
            return
        for number, viewer in enumerate(PEOPLE):
            self.read_feed(viewer, limit=3)
            self.read_feed(viewer, limit=3, order="ranked")
            self.poll(viewer, limit=3)
            self.read_posts(viewer, pick=number)
            self.read_inbox(viewer, limit=5)
            self.read_timeline(viewer, GROUPS[number % len(GROUPS)], limit=5)
        viewer = PEOPLE[len(self.model.posts) % len(PEOPLE)]
        self.read_feed(viewer, limit=3, types="post,run")
        self.poll(viewer, limit=3, types="post,release")
        self.read_thread(viewer, pick=0)
        self.read_tag(viewer, "sun", limit=5)
        self.read_for_you(viewer, limit=3)
        self.read_trends(viewer)
        self.read_timeline(viewer, "a", limit=5)
        self.read_profile(viewer, "h")
        self.read_own_lists(viewer)


class UnreliableWorkerRules(NoWorkerRules):
    def __init__(self, app):
        super().__init__(app)
        self.snapshot = app.snapshot()

    @rule(order=st.lists(some.indices, min_size=1, max_size=6), killed=st.booleans())
    def run_slices_of_any_jobs(self, order, killed):
        for pick in order:
            if jobs := list(Job.objects.order_by("id")):
                job = jobs[pick % len(jobs)]
                if killed and job.kind == DELIVER_POST:
                    delivery.deliver(job.subject, job.position)  # Its progress is never saved.
                else:
                    Job.objects.update(priority=1)
                    Job.objects.filter(id=job.id).update(priority=0)
                    outbox.run_next_slice()

    @rule(killed=st.booleans())
    def run_a_slice_of_all_deliveries(self, killed):
        deliveries = Job.objects.filter(kind=DELIVER_POST)
        if killed:
            delivery.deliver_batch(list(deliveries.values_list("subject", "position")))
        else:
            deliveries.update(priority=-1)
            outbox.run_next_slice()

    @rule()
    def advance_the_watermarks(self):
        advance_watermarks()

    @rule()
    def catch_up(self):
        self.app.catch_up()
        self.late.clear()
        self.model.inboxes.fill()

    @rule(viewer=some.handles)
    def fill_inboxes(self, viewer):
        self.run_the_inboxes_job()
        self.read_inbox(viewer, limit=3)

    @rule(pair=some.follows)
    def backdate_into_a_cached_feed(self, pair):
        """The post is as recent as the last one, so it belongs above the list's floor."""
        viewer, author = pair
        self.catch_up()
        self.read_feed(viewer, limit=7)
        self.send(post_from(PLAIN_DRAFT, author=author), created_at=self.pick(0).time)
        self.catch_up()
        self.read_feed(viewer, limit=7)

    @rule(viewer=some.people, key=some.keys)
    def hide_the_head_of_a_cached_aggregate(self, viewer, key):
        self.publish_with_one_key([(viewer, (viewer,), "post")] * 5, key, hours_ago=None)
        self.catch_up()
        self.read_feed(viewer, limit=3)
        for post, members in model_lists.feed(self.model, viewer).items():
            if members:
                self.react(viewer, "hidden", self.model.posts[::-1].index(post), on=True)
        self.read_feed(viewer, limit=3)

    @rule(pick=some.indices, everything=st.booleans())
    def lose_keys(self, pick, everything):
        keys = [
            (store, key) for store, key in self.app.all_keys() if re.search(rb"{|watermark", key)
        ]
        if everything:
            self.app.flush()
        elif keys:
            store, key = keys[pick * 7 % len(keys)]
            store.delete(key)

    @rule()
    def take_snapshot(self):
        self.snapshot = self.app.snapshot()

    @rule()
    def restore_snapshot(self):
        self.app.restore(self.snapshot)
        self.late.update(self.model.posts)

    def teardown(self):
        self.catch_up()
        super().teardown()
        call_command("audit", stdout=io.StringIO())


@pytest.fixture
def tiny_site(app, settings, low_threshold, monkeypatch):
    settings.FEEDSITE_FEED_CAP = 8
    monkeypatch.setattr(queries, "MANY_FOLLOWS", 3)
    monkeypatch.setattr(gate, "MIN_CROWD", 2)
    monkeypatch.setattr(gate, "MIN_REJECTED", 2)
    monkeypatch.setattr(actions, "BATCH_SIZE", 2)
    monkeypatch.setattr(delivery, "BATCHES_PER_SLICE", 1)
    monkeypatch.setattr(inbox, "MAX_COUNTED_SINGLY", 1)
    return app


@pytest.mark.parametrize(
    "machine", [UnreliableWorkerRules, NoWorkerRules], ids=["late tasks", "no worker"]
)
@pytest.mark.parametrize("examples", [13, pytest.param(250, marks=pytest.mark.slow)])
def test_every_read_matches_the_model(tiny_site, machine, examples):
    run_state_machine_as_test(
        seed(examples)(lambda: machine(tiny_site)),
        settings=settings(
            max_examples=examples,
            stateful_step_count=70,
            deadline=None,
            database=None,
            suppress_health_check=list(HealthCheck),
        ),
    )
