"""The rules that read inboxes and mark them, and that send the app's own notifications."""

from hypothesis import strategies as st
from hypothesis.stateful import rule

from core.jobs.outbox import run_next_slice
from core.models import Job
from notifications.inbox import filling
from tests.machine import model_inbox
from tests.machine import strategies as some
from tests.machine.base import Machine
from tests.notifications.inbox import PATH, send, unread


class InboxRules(Machine):
    def __init__(self, app):
        super().__init__(app)
        self.last_pages = {}  # For each viewer: `through`, and the causes that had arrived by then.

    def published(self, post):
        super().published(post)
        tell = self.model.inboxes.tell
        if post.backdated:
            return
        if post.repost_of:
            tell(post.repost_of.author, "repost", post.author, post.repost_of)
        if post.reply_to:
            for answered in {post.in_reply_to.author, post.reply_to.author}:
                tell(answered, "reply", post.author, post)
        if post.quote_of:
            tell(post.quote_of.author, "quote", post.author, post)
        for mentioned in post.mentions:
            tell(mentioned, "mention", post.author, post)

    def erased(self, account):
        super().erased(account)
        self.last_pages.pop(account, None)

    def run_the_inboxes_job(self):
        filling.schedule()
        while Job.objects.filter(kind=filling.FILL_INBOXES).update(priority=-1):
            run_next_slice()
        self.model.inboxes.fill()

    @rule(viewer=some.handles, limit=some.limits)
    def read_inbox(self, viewer, limit):
        self.checked_inbox(viewer, limit)

    def checked_inbox(self, viewer, limit):
        """Return each item with its shown causes."""
        caller, expected = self.caller(viewer), model_inbox.items(self.model, viewer)
        pages = list(caller.pages(PATH, limit=limit))
        items = [item for page in pages for item in page["items"]]
        assert list(map(_comparable, items)) == list(map(_item, expected))
        assert all(len(page["items"]) == limit for page in pages[:-1])
        assert unread(caller) == sum(not causes[0].read for causes in expected)
        posts = [item["post"] for item in items if item["post"]]
        self.check_items(viewer, posts, [causes[0].post for causes in expected if causes[0].post])
        self.last_pages[viewer] = pages[-1]["through"], list(self.model.inboxes.arrived)
        return list(zip(items, expected, strict=True))

    @rule(viewer=some.people)
    def mark_read_through_the_last_page(self, viewer):
        if viewer not in self.last_pages:
            self.read_inbox(viewer, limit=7)
        through, arrived = self.last_pages[viewer]
        if self.write(viewer, "PUT", f"{PATH}/read", {"through": through}):
            for cause in arrived:
                cause.read |= cause.recipient == viewer

    @rule(viewer=some.people, pick=some.indices)
    def mark_one_read(self, viewer, pick):
        if found := self.checked_inbox(viewer, limit=7):
            item, [shown, *_] = found[pick % len(found)]
            if self.write(viewer, "PUT", f"{PATH}/{item['id']}/read"):
                same = viewer, shown.type, shown.post, shown.key
                for cause in self.model.inboxes.arrived:
                    cause.read |= (cause.recipient, cause.type, cause.post, cause.key) == same

    @rule(
        recipient=some.people,
        actors=st.lists(st.none() | some.people, min_size=1, max_size=6),
        key=some.one_of("x", "x", None),
    )
    def send_own(self, recipient, actors, key):
        for actor in actors:
            send(self.app, self.users[recipient], actor=actor, aggregate_key=key)
            cause = model_inbox.Cause(recipient, "badge", actor, key=key or object())
            self.model.inboxes.arrived.append(cause)


def _item(causes):
    latest, actors = causes[0], dict.fromkeys(cause.actor for cause in causes if cause.actor)
    post = latest.post and latest.post.id
    return latest.type, len(causes), list(actors)[:3], post, latest.group, latest.read


def _comparable(item):
    post, group = (item[name] and item[name]["id"] for name in ("post", "group"))
    accounts = [account["id"] for account in item["accounts"]]
    return item["type"], item["count"], accounts, post, group, item["read"]
