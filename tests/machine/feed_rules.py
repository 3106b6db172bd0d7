"""The rules that read and poll home feeds, and compare them with the model."""

from contextlib import nullcontext

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from tests.app import redis_down
from tests.machine import model_lists
from tests.machine import strategies as some
from tests.machine.base import Machine
from tests.machine.model import PEOPLE

POLLED_TYPES = (None, "post,release")

orders = some.one_of("latest", "ranked")


class Poller:
    """A client that keeps a since token for one viewer and one filter."""

    def __init__(self, user, types):
        self.viewer, self.types, self.since = user.id, types, user.page(types=types)["since"]
        self.may_get = set()
        self.must_get = {}  # Each post, with the timelines that have brought it all along.


class FeedRules(Machine):
    def __init__(self, app):
        super().__init__(app)
        self.late = set()  # The posts that cached lists may still lack.
        self.pollers = {}
        for viewer in PEOPLE:
            self.start_polling(viewer)

    def start_polling(self, viewer):
        for types in POLLED_TYPES:
            self.pollers[viewer, types] = Poller(self.users[viewer], types)

    def published(self, post):
        super().published(post)
        self.late.add(post)
        for poller in () if post.backdated else self.pollers.values():
            viewer = poller.viewer
            if viewer == post.author or {*post.timelines} & {*self.model.follows.targets(viewer)}:
                poller.may_get.add(post)
                poller.must_get[post] = model_lists.sources(self.model, viewer, post)

    def erased(self, account):
        super().erased(account)
        if account in PEOPLE:
            self.start_polling(account)
        viewer = PEOPLE[len(self.model.posts) % len(PEOPLE)]
        shown = self.users[viewer].feed()
        assert shown == [post.id for post in self.due(viewer, shown)]

    @invariant()
    def polls_need_not_return_posts_that_left_the_feed(self):
        for poller in filter(lambda poller: poller.must_get, self.pollers.values()):
            feed = model_lists.feed(self.model, poller.viewer, types=poller.types)
            poller.must_get = {
                post: remaining
                for post, sources in poller.must_get.items()
                if post in feed
                and (remaining := sources & model_lists.sources(self.model, poller.viewer, post))
            }

    def due(self, viewer, shown):
        """Return the whole feed, but for others' posts that may be late and are not shown."""
        feed = model_lists.feed(self.model, viewer)
        return {
            post: members
            for post, members in feed.items()
            if post not in self.late or post.author == viewer or post.id in shown
        }

    @rule(viewer=some.handles, limit=some.limits, down=st.booleans(), order=orders)
    def read_feed(self, viewer, limit, down=False, order="latest", **filters):
        with redis_down() if down else nullcontext():
            query = {"order": order, "limit": limit, **filters}
            pages = list(self.caller(viewer).pages("/v1/me/feed", **query))
        items = [item for page in pages for item in page["items"]]
        if items or not down:  # An empty feed can be ranked without Redis.
            assert {page["ranked"] for page in pages} == {order == "ranked" and not down}
        if pages[0]["ranked"]:
            items.sort(key=lambda item: int(item["id"]), reverse=True)
        if down or filters:
            expected = model_lists.feed(self.model, viewer, **filters)
        else:
            expected = self.due(viewer, {item["id"] for item in items})
        self.check_items(viewer, items, expected, expected)
        assert all(len(page["items"]) == limit for page in pages[:-1])

    @rule(viewers=st.lists(some.people, min_size=2, max_size=3), limit=some.limits, order=orders)
    def read_cached_feeds(self, viewers, limit, order):
        for viewer in viewers:
            self.read_feed(viewer, limit, order=order)

    @rule(
        viewer=some.people,
        limit=some.limits,
        order=orders,
        filters=some.one_of(
            {"types": "run"},
            {"types": "post,release"},
            {"aggregate_key": "x"},
            {"aggregate_key": "x", "types": "post"},
        ),
    )
    def read_filtered_feed(self, viewer, limit, order, filters):
        self.read_feed(viewer, limit, order=order, **filters)

    @rule(
        viewer=some.people, limit=some.limits, down=st.booleans(), types=some.one_of(*POLLED_TYPES)
    )
    def poll(self, viewer, limit, down=False, types=None):
        user, poller = self.users[viewer], self.pollers[viewer, types]
        query = {"since": poller.since, "types": types}
        with redis_down() if down else nullcontext():
            count = user.get("/v1/me/feed/new", **query)["count"]
            pages = list(user.pages("/v1/me/feed", limit=limit, **query))
        poller.since = pages[0]["since"]
        items = [item for page in pages for item in page["items"]]
        feed = model_lists.feed(self.model, viewer, types=types)
        found = [post for post in feed if post.id in {item["id"] for item in items}]
        self.check_items(viewer, items, found, feed)
        assert set(found) <= poller.may_get
        for post in found:
            poller.must_get.pop(post, None)
        assert poller.must_get.keys() <= self.late
        if down or types or not self.late:
            assert not poller.must_get
            assert count == sum(post.author != viewer for post in found)
        if not self.late:
            assert user.poll(poller.since, types=types)[0] == []
