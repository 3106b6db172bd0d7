"""The rules of `tests.machine` on a running site, where other clients and the workers also act.

One thread drives a community of eight accounts, so its model says exactly what each call must
answer. After some steps the community is checked as a whole and forgotten.
"""

import json
import re
import sys
import uuid
from itertools import count, islice

from hypothesis import HealthCheck, Phase, Verbosity, assume, seed, settings
from hypothesis.errors import Flaky
from hypothesis.stateful import initialize, invariant, rule, run_state_machine_as_test

from accounts.erasure import ERASE_ACCOUNT
from tests.app import App
from tests.faults.soak.client import Client
from tests.machine import model_lists
from tests.machine import strategies as some
from tests.machine.account_rules import AccountRules
from tests.machine.feed_rules import POLLED_TYPES, FeedRules
from tests.machine.inbox_rules import InboxRules
from tests.machine.model import HANDLES, PEOPLE
from tests.machine.post_rules import PostRules
from tests.machine.read_rules import ReadRules
from tests.machine.test_state_machine import NoWorkerRules

STEPS = 60

_NAMES = re.compile(rf"\b({'|'.join(HANDLES)}|x|y|sun|rain|plain)\b", re.IGNORECASE)
_OPAQUE = ("cursor", "since", "through")
_communities = count()


class Undecided(BaseException):
    """A repeated write got an answer that its first attempt may have caused, such as 404."""


class Finished(BaseException):
    """The run is over, so the community takes no more steps."""


class Failed(BaseException):
    """Carries a failure past Hypothesis, which would try to repeat it."""


class Member(Client):
    """All communities use the model's names for accounts, keys, tags and words to search for.

    So a call adds its community's suffix to each, and removes it from the answer.
    """

    def __init__(self, app, account=None, token=None):
        super().__init__(app.stage.traffic, app.stage.rig.site, account and account + app.suffix)
        self.id, self._suffix = account, app.suffix
        if token:
            self.headers["Authorization"] = f"Bearer {token}"

    def call(self, method, path, body=None, *, headers=None, **query):
        if method == "POST":
            headers = {"Idempotency-Key": uuid.uuid4().hex}
        body, query = body and self._with_suffix(body), self._with_suffix(query)
        answer = super().call(method, self._add_suffix(path), body, headers=headers, **query)
        is_ambiguous = answer.status_code in (403, 404) or "/ext:" in path
        if method != "GET" and self._traffic.thread.was_repeated and is_ambiguous:
            raise Undecided
        answer.content = answer.content.replace(self._suffix.encode(), b"")
        return answer

    def _with_suffix(self, fields):
        renamed = json.loads(self._add_suffix(json.dumps(fields)))
        return renamed | {name: fields[name] for name in _OPAQUE if name in fields}

    def _add_suffix(self, text):
        return _NAMES.sub(lambda name: name[0] + self._suffix, text)


class RemoteApp:
    """What the rules need of `tests.app.App`."""

    token, suspend, take_down = App.token, App.suspend, App.take_down

    def __init__(self, stage):
        self.stage, self.suffix = stage, f"zz{next(_communities):06}zz"
        self.server = Member(self)

    def wipe(self):
        """The suffix is new, so there is nothing to remove."""

    def account(self, handle, **profile):
        self.server.put(f"/v1/accounts/{handle}", profile)
        return Member(self, handle)


class Community(AccountRules, PostRules, FeedRules, ReadRules, InboxRules):
    """Any post stays in `late`, because a failover can take it out of a list for a moment."""

    start_with_a_graph = NoWorkerRules.start_with_a_graph
    find_similar_accounts = act_as_group = None  # They call the product in this process.

    def __init__(self, stage, chaos, is_over, *, is_skipped):
        self.is_over = is_over
        self.stage, self.chaos, self.is_skipped = stage, chaos, is_skipped
        super().__init__(RemoteApp(stage))

    @initialize()
    def begin(self):
        assume(not self.is_skipped)

    @invariant()
    def end_with_the_run(self):
        if self.is_over():
            raise Finished

    def caller(self, account):
        admins = set(self.model.admins.sources(account)) - self.model.suspended
        if holder := account if account in PEOPLE else min(admins, default=None):
            return Member(self.app, account, self.tokens[holder])
        return super().caller(account)

    def listed(self, viewer, path, **options):
        if path == "/v1/me/suggestions":  # Other communities fill this list.
            options["limit"] = 60
        return super().listed(viewer, path, **options)

    @rule(account=some.handles)
    def erase_and_create_again(self, account):
        self.app.server.delete(f"/v1/accounts/{account}")
        self.create(account)
        self.erased(account)
        self.stage.wait_for_jobs(ERASE_ACCOUNT)  # Others' counts are right only after it.

    def run_the_inboxes_job(self):
        self.stage.wait_for_jobs(inboxes=True)
        self.model.inboxes.fill()

    def checked_inbox(self, viewer, limit):
        self.run_the_inboxes_job()
        return super().checked_inbox(viewer, limit)

    @rule(viewer=some.people)
    def mark_read_through_the_last_page(self, viewer):
        self.run_the_inboxes_job()
        super().mark_read_through_the_last_page(viewer)

    @rule(recipient=some.people, actor=some.people, key=some.one_of("x", None))
    def send_own(self, recipient, actor, key):
        self.run_the_inboxes_job()
        super().send_own(recipient, [actor, None], key)

    def read_feed(self, viewer, limit, order="latest", **filters):
        """Return the posts that are not there yet. Any page may have fallen back to latest."""
        pages = self.caller(viewer).pages("/v1/me/feed", order=order, limit=limit, **filters)
        items = [item for page in pages for item in page["items"]]
        if order == "ranked":  # Posts may repeat if Redis loses the session.
            by_id = {int(item["id"]): item for item in items}
            items = [by_id[post] for post in sorted(by_id, reverse=True)]
        whole = model_lists.feed(self.model, viewer, **filters)
        expected = whole if filters else self.due(viewer, {item["id"] for item in items})
        self.check_items(viewer, items, expected, expected)
        return whole.keys() - expected.keys()

    @rule(viewer=some.people, limit=some.limits, types=some.one_of(*POLLED_TYPES))
    def poll(self, viewer, limit, types=None):
        super().poll(viewer, limit, types=types)

    @rule(viewer=some.people, limit=some.limits)
    def discover(self, viewer, limit):
        """These lists also have other communities' posts, to which the viewer is a stranger."""
        caller, known = self.caller(viewer), {post.id for post in self.model.posts}
        findable = {post.id: post for post in model_lists.findable(self.model, viewer)}
        for path in ("/v1/me/for-you", "/v1/trending/posts"):
            pages = islice(caller.pages(path, limit=limit), 3)
            items = [item for page in pages for item in page["items"]]
            assert len({item["id"] for item in items}) == len(items)
            for item in items:
                reason = item.pop("reason", None)
                if item["id"] in known:
                    assert item["id"] in findable
                    self.check_items(viewer, [item], [findable[item["id"]]])
                else:
                    assert item["audience"] == "public"
                    assert item["to"] or item["reply_to"]
                    assert reason != "following"
        caller.get("/v1/trending/tags")

    @rule(viewer=some.people)
    def export(self, viewer):
        exported = self.caller(viewer).get("/v1/me/export")
        assert len(exported["following"]) == len(self.model.follows.targets(viewer))

    @rule(viewer=some.people)
    def report_seen(self, viewer):
        if posts := list(model_lists.feed(self.model, viewer))[:5]:
            self.write(viewer, "POST", "/v1/me/seen", {"post_ids": [post.id for post in posts]})

    @rule(viewer=some.people)
    def check_that_nothing_is_missing(self, viewer):
        def missing():
            self.poll(viewer, limit=7)
            unpolled = self.pollers[viewer, None].must_get
            absent = self.read_feed(viewer, limit=20)
            return (absent or unpolled) and {viewer: {"feed": absent, "polls": list(unpolled)}}

        self.stage.wait_for_jobs("deliver_post", "history_added")
        self.chaos.eventually(missing)

    def check_everything(self):
        self.polls_need_not_return_posts_that_left_the_feed()
        for viewer in PEOPLE:
            self.check_that_nothing_is_missing(viewer)
            self.read_posts(viewer, pick=0)
            self.read_inbox(viewer, limit=7)

    def teardown(self):
        if self.is_skipped:
            return
        try:
            if (error := sys.exception()) and not isinstance(error, Finished):
                raise error
            self.check_everything()
        except Exception as error:
            error.add_note(f"The community's names end in {self.app.suffix}.")
            raise Failed from error


def run_community(stage, chaos, is_over, *, random_seed):
    """Hypothesis's first example repeats one rule with the simplest arguments, so it is skipped."""
    examples = count()
    try:
        run_state_machine_as_test(
            seed(random_seed)(
                lambda: Community(stage, chaos, is_over, is_skipped=next(examples) == 0)
            ),
            settings=settings(
                max_examples=1,
                stateful_step_count=STEPS,
                phases=[Phase.generate],
                verbosity=Verbosity.quiet,
                deadline=None,
                database=None,
                suppress_health_check=list(HealthCheck),
            ),
        )
    except Finished:
        pass
    except Failed as failed:
        raise failed.__cause__ from None
    except Flaky as flaky:  # An error came while the accounts were created, before any draw.
        raise flaky.__context__ from None
