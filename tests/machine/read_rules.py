"""The rules that call every read endpoint and compare its answer with the model."""

from contextlib import nullcontext

from hypothesis import strategies as st
from hypothesis.stateful import invariant, rule

from tests.app import ids_of, redis_down
from tests.machine.write_rules import HANDLES, WriteRules, handles, indices

orders = st.sampled_from(["latest", "ranked"])
limits = st.integers(1, 7)


def dynamic_fields_of(item):
    dynamic_fields = {name: item.get(name) for name in ("counts", "viewer", "except", "reply_to")}
    return dynamic_fields | {
        "repost_of": item["repost_of"] and dynamic_fields_of(item["repost_of"])
    }


class ReadRules(WriteRules):
    def __init__(self, app):
        super().__init__(app)
        self.caught_up = True
        self.since = {handle: user.page()["since"] for handle, user in self.users.items()}
        # The posts that each viewer's polls may return, and those that they must still return.
        self.may_poll = {handle: set() for handle in HANDLES}
        self.must_poll = {handle: set() for handle in HANDLES}

    def published(self, post):
        super().published(post)
        self.caught_up = False
        for viewer in HANDLES:
            if self.model.is_self_or_follower(viewer, post.author):
                self.may_poll[viewer].add(post.id)
                self.must_poll[viewer].add(post.id)

    def erased(self, account):
        super().erased(account)
        self.since[account] = self.users[account].page()["since"]

    @invariant()
    def polls_need_not_return_posts_that_left_the_feed(self):
        for viewer in HANDLES:
            self.must_poll[viewer] &= set(self.model.feed(viewer))

    def check_items(self, viewer, items):
        posts = {post.id: post for post in self.model.posts}
        for item in items:
            assert dynamic_fields_of(item) == self.model.dynamic_fields(viewer, posts[item["id"]])

    def check_list(self, viewer, path, expected, *, refusal=None, limit=2):
        if refusal:
            assert self.users[viewer].call("GET", path).status_code == refusal
        else:
            assert self.users[viewer].all_ids(path, limit=limit) == expected

    def visible_accounts(self, viewer, accounts):
        return [account for account in accounts if self.model.may_see_account(viewer, account)]

    @rule(viewer=handles, limit=limits, down=st.booleans(), order=orders)
    def read_feed(self, viewer, limit, down=False, order="latest"):
        with redis_down() if down else nullcontext():
            pages = list(self.users[viewer].pages("/v1/me/feed", order=order, limit=limit))
        shown = [post for page in pages for post in ids_of(page)]
        if shown or not down:  # An empty feed can be ranked without Redis.
            assert {page["ranked"] for page in pages} == {order == "ranked" and not down}
        if pages[0]["ranked"]:
            shown.sort(key=int, reverse=True)
        expected = self.model.feed(viewer)
        if not (self.caught_up or down):  # Others' posts may be late; nothing else may differ.
            own = {post.id for post in self.model.live(author=viewer)}
            expected = [post for post in expected if post in own or post in shown]
        assert shown == expected
        assert all(len(page["items"]) == limit for page in pages[:-1])
        self.check_items(viewer, [item for page in pages for item in page["items"]])

    @rule(viewer=handles, limit=limits, down=st.booleans())
    def poll(self, viewer, limit, down=False):
        user, since = self.users[viewer], self.since[viewer]
        with redis_down() if down else nullcontext():
            count = user.get("/v1/me/feed/new", since=since)["count"]
            found, self.since[viewer] = user.poll(since, limit=limit)
        assert found == [post for post in self.model.feed(viewer) if post in found]
        assert set(found) <= self.may_poll[viewer]
        self.must_poll[viewer] -= set(found)
        if self.caught_up or down:
            assert not self.must_poll[viewer]
            assert count == len(set(found) - {post.id for post in self.model.live(author=viewer)})
        if self.caught_up:
            assert user.poll(self.since[viewer])[0] == []

    @rule(viewer=handles, pick=indices)
    def read_posts(self, viewer, pick):
        model, post, batch = self.model, self.pick(pick), self.model.posts[-100:]
        page = self.users[viewer].get("/v1/posts", ids=",".join(post.id for post in batch))
        assert ids_of(page) == model.visible(viewer, batch)
        self.check_items(viewer, page["items"])

        assert self.users[viewer].sees(post.id) == bool(model.may_see(viewer, post))
        path, refusal = f"/v1/posts/{post.id}", self.refusal_if_hidden(viewer, post)
        thread = model.live(reply_to=post.subject)
        replies = model.visible(
            viewer, [r for r in thread if (viewer, r.author) not in model.mutes]
        )
        self.check_list(viewer, f"{path}/replies", replies, refusal=refusal)
        likers = self.visible_accounts(viewer, model.likes.sources(post.subject))
        self.check_list(viewer, f"{path}/likes", likers, refusal=refusal)

    @rule(viewer=handles, account=handles, limit=limits)
    def read_profile(self, viewer, account, limit):
        model, path = self.model, f"/v1/accounts/{account}"
        profiles = self.users[viewer].get("/v1/accounts", ids=",".join(HANDLES))["items"]
        assert {p["id"]: {"counts": p["counts"], "viewer": p["viewer"]} for p in profiles} == {
            known: model.profile(viewer, known) for known in self.visible_accounts(viewer, HANDLES)
        }

        refusal = None if model.may_see_account(viewer, account) else 404
        timeline = model.visible(viewer, reversed(model.live(author=account, reply_to=None)))
        self.check_list(viewer, f"{path}/posts", timeline, refusal=refusal, limit=limit)
        if account in model.private and not model.is_self_or_follower(viewer, account):
            refusal = refusal or 403
        for name, side in (
            ("followers", model.follows.sources),
            ("following", model.follows.targets),
        ):
            expected = (
                side(account) if viewer == account else self.visible_accounts(viewer, side(account))
            )
            self.check_list(viewer, f"{path}/{name}", expected, refusal=refusal)

    @rule(viewer=handles)
    def read_own_lists(self, viewer):
        model = self.model
        for name, expected in {
            "likes": model.visible(viewer, model.likes.targets(viewer)),
            "saves": model.visible(viewer, model.saves.targets(viewer)),
            "blocks": model.blocks.targets(viewer),
            "mutes": model.mutes.targets(viewer),
            "follow-requests": self.visible_accounts(viewer, model.requests.sources(viewer)),
        }.items():
            self.check_list(viewer, f"/v1/me/{name}", expected)

    def teardown(self):
        if not self.model.posts:
            return
        for number, viewer in enumerate(HANDLES):
            self.read_feed(viewer, limit=3)
            self.read_feed(viewer, limit=3, order="ranked")
            self.poll(viewer, limit=3)
            self.read_posts(viewer, pick=number)
            self.read_profile(viewer, HANDLES[number - 1], limit=5)
            self.read_own_lists(viewer)
