"""The rules that call every read endpoint but the home feed, and compare it with the model."""

import time

from hypothesis.stateful import rule

from discovery.search_limits import MAX_SECONDS
from tests.app import Caller
from tests.machine import model_items, model_lists
from tests.machine import strategies as some
from tests.machine.base import Machine
from tests.machine.model import GROUPS, HANDLES

SEARCHES = ("/v1/search/", "/v1/tags/")


class ReadRules(Machine):
    def listed(self, viewer, path, *, refusal=None, limit=3, **query):
        """Return all of a list's items, or None if it is refused as expected."""
        if refusal:
            assert self.caller(viewer).call("GET", path, **query).status_code == refusal
            return None
        items, asked_at = [], time.monotonic()
        for page in self.caller(viewer).pages(path, limit=limit, **query):
            # A search that is out of time answers with what it has.
            is_late = path.startswith(SEARCHES) and time.monotonic() - asked_at >= MAX_SECONDS
            assert len(page["items"]) == limit or not page["next"] or is_late
            items += page["items"]
            asked_at = time.monotonic()
        return items

    def check_posts(self, viewer, path, posts, **options):
        if (items := self.listed(viewer, path, **options)) is not None:
            self.check_items(viewer, items, self.model.visible(viewer, posts))

    def check_accounts(self, viewer, path, accounts, *, is_own=False, **options):
        if (items := self.listed(viewer, path, **options)) is not None:
            known = [one for one in accounts if is_own or self.model.may_see_account(viewer, one)]
            assert [item["id"] for item in items] == known

    @rule(viewer=some.handles, pick=some.indices)
    def read_posts(self, viewer, pick):
        model, post, batch = self.model, self.pick(pick), self.model.posts[-100:]
        self.check_posts(viewer, "/v1/posts", batch, ids=",".join(post.id for post in batch))
        assert self.caller(viewer).sees(post.id) == model.may_see(viewer, post)
        likers, refusal = model.likes.sources(post.subject), self.refusal_if_hidden(viewer, post)
        self.check_accounts(viewer, f"/v1/posts/{post.id}/likes", likers, refusal=refusal)

    @rule(viewer=some.handles, pick=some.indices)
    def read_thread(self, viewer, pick):
        model = self.model
        reply = self.pick(pick, [post for post in model.posts if post.reply_to])
        first, parent = reply.first, reply.in_reply_to or reply.first
        path, refusal = f"/v1/posts/{first.id}/replies", self.refusal_if_hidden(viewer, first)
        thread = [r for r in model.live(reply_to=first) if (viewer, r.author) not in model.mutes]
        self.check_posts(viewer, path, thread, refusal=refusal, limit=2)
        answers = [post for post in thread if post.in_reply_to is parent]
        self.check_posts(viewer, path, answers, refusal=refusal, limit=1, parent=parent.id)

    @rule(viewer=some.finders, tag=some.tags, limit=some.limits)
    def read_tag(self, viewer, tag, limit):
        posts = model_lists.tagged(self.model, viewer, tag)
        self.check_posts(viewer, f"/v1/tags/{tag}/posts", posts, limit=limit)

    @rule(viewer=some.finders, word=some.one_of("sun", "rain", "plain"), types=some.type_filters)
    def search_posts(self, viewer, word, types):
        posts = [
            post
            for post in model_lists.findable(self.model, viewer)
            if word in post.content.lower().replace("#", "").split()
            and (types is None or post.type in types.split(","))
        ]
        self.check_posts(viewer, "/v1/search/posts", posts, q=word, types=types)

    @rule(viewer=some.handles, account=some.handles | some.groups)
    def find_accounts(self, viewer, account):
        model = self.model

        def is_wanted(one):
            return not (
                one in model.suspended
                or (viewer, one) in model.mutes
                or (viewer, one) in model.blocks
                or (one, viewer) in model.blocks
            )

        found = [item["id"] for item in self.listed(viewer, "/v1/search/accounts", q=account)]
        is_known = account not in model.undiscoverable or model.is_self_or_follower(viewer, account)
        assert (found[:1] == [account]) == (is_wanted(account) and is_known)
        for one in (item["id"] for item in self.listed(viewer, "/v1/me/suggestions")):
            assert is_wanted(one)
            assert one not in model.private | model.undiscoverable
            assert not model.is_self_or_follower(viewer, one)

    @rule(
        viewer=some.handles,
        account=some.handles | some.groups,
        limit=some.limits,
        types=some.type_filters,
    )
    def read_timeline(self, viewer, account, limit, types=None):
        model = self.model
        posts = model.on_timeline(account) if model.is_open(viewer, account) else []
        posts = [post for post in posts if types is None or post.type in types.split(",")]
        refusal = None if model.may_see_account(viewer, account) else 404
        path = f"/v1/accounts/{account}/posts"
        self.check_posts(viewer, path, posts, refusal=refusal, limit=limit, types=types)

    @rule(viewer=some.handles, account=some.handles)
    def read_profile(self, viewer, account):
        model = self.model
        assert self.caller(viewer).get("/v1/accounts", ids=",".join(HANDLES))["items"] == [
            model_items.profile(model, viewer, one)
            for one in HANDLES
            if model.may_see_account(viewer, one)
        ]

        refusal = None if model.may_see_account(viewer, account) else 404
        is_insider = model.is_self_or_follower(viewer, account) or (viewer, account) in model.admins
        if account in model.private and not is_insider:
            refusal = refusal or 403

        def check(name, accounts, **query):
            path, is_own = f"/v1/accounts/{account}/{name}", viewer == account
            self.check_accounts(viewer, path, accounts, refusal=refusal, is_own=is_own, **query)

        following = model.follows.targets(account)
        check("followers", model.follows.sources(account))
        check("following", following)
        if account in GROUPS:
            check("admins", model.admins.sources(account))
        else:
            check("following", [one for one in following if one in GROUPS], kind="group")

    @rule(membership=some.memberships)
    def act_as_group(self, membership):
        person, group = membership
        may = membership in self.model.admins and person not in self.model.suspended
        answer = Caller(self.tokens[person], group).call("GET", "/v1/me/follow-requests")
        assert answer.status_code == (200 if may else 403)

    @rule(viewer=some.handles)
    def read_own_lists(self, viewer):
        model = self.model
        for name in ("likes", "saves"):
            self.check_posts(viewer, f"/v1/me/{name}", getattr(model, name).targets(viewer))
        for name in ("blocks", "mutes"):
            accounts = getattr(model, name).targets(viewer)
            self.check_accounts(viewer, f"/v1/me/{name}", accounts, is_own=True)
        self.check_accounts(viewer, "/v1/me/follow-requests", model.requests.sources(viewer))
