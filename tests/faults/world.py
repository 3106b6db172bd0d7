"""A few accounts, what they can do over HTTP, and a record of what the site told them."""

import http.client
import itertools
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.remote import Remote

RETRY_SECONDS = 60

_worlds = itertools.count()


class Unserved(Exception):
    """A 503, or no answer at all."""


@dataclass
class Post:
    id: str
    author: Remote
    timelines: list
    is_backdated: bool
    is_doomed: bool
    """It may be deleted at any moment, so nobody likes it or replies to it."""
    deleting: bool = False
    deleted_at: float = math.inf
    edited_at: list = field(default_factory=list)
    """When each edit was acknowledged."""
    likers: set = field(default_factory=set)
    replies: list = field(default_factory=list)


@dataclass
class Record:
    posts: list = field(default_factory=list)
    reads: list = field(default_factory=list)
    """The seconds that each took, or None if it was not served."""
    writes: list = field(default_factory=list)
    """Whether each attempt was answered."""
    wrongly_shown: list = field(default_factory=list)


class World:
    """A write is repeated until it is acknowledged, and until then either outcome is right.

    Steady readers never change whom they follow, so no rebuild covers up a lost delivery.
    Only the last of them follows the historian, whose backdated posts do cause rebuilds.
    Restless ones do, and each is driven by one thread, which thus knows what it may be shown.
    """

    def __init__(self, site, *, remote=Remote):
        server, number = remote(site), next(_worlds)
        self.site, self.server, self._by_handle = site, server, {}

        def accounts(role, count, **profile):
            handles = [f"{role}-{number}-{n}" for n in range(count)]
            for handle in handles:
                server.put(f"/v1/accounts/{handle}", profile)
            self._by_handle |= {handle: remote(site, handle) for handle in handles}
            return [self._by_handle[handle] for handle in handles]

        self.authors, self.steady = accounts("author", 4), accounts("steady", 5)
        self.restless = accounts("restless", 2)
        [self.guest] = accounts("guest", 1)  # An author who posts only when a test says so.
        [self.historian] = accounts("historian", 1)
        [self.club] = accounts("club", 1, kind="group", posting="anyone")
        [self.circle] = accounts("circle", 1, kind="group", private=True)
        self.groups = [self.club, self.circle]
        self.readers = self.steady + self.restless
        self.record, self._serial = Record(), itertools.count()
        self._by_id, self._tokens, self.polled = {}, {}, defaultdict(set)
        self.following, self.muting, self.blocking = (defaultdict(set) for _ in range(3))
        self.pulled = [self.authors[0], self.club]
        for followers, followees in (
            (self.readers, [*self.authors, self.guest, self.club]),
            (self.authors + self.readers[1:], [self.circle]),  # The first reader is an outsider.
            ([self.steady[-1], *self.restless], [self.historian]),
            (accounts("fan", 6), self.pulled),  # Enough to have them pulled.
        ):
            for follower, followee in itertools.product(followers, followees):
                self.toggle_follow(follower, followee)
        self.record.writes.clear()
        for reader in self.steady:
            self._tokens[reader] = reader.page()["since"]
        self.first_tokens = dict(self._tokens)

    def has_account(self, handle):
        return handle in self._by_handle

    def wants(self, reader, author, timelines):
        unwanted = self.muting[reader] | self.blocking[reader]
        return author not in unwanted and bool(set(timelines) & self.following[reader] - unwanted)

    def publish(self, author, *, to=None, is_doomed=False):
        timelines, is_backdated = to or [author], author is self.historian
        fields = {"to": [timeline.id for timeline in timelines]}
        if is_backdated:
            fields["created_at"] = (datetime.now(UTC) - timedelta(seconds=1)).isoformat()
        post = Post(self._post(author, **fields), author, timelines, is_backdated, is_doomed)
        self._by_id[post.id] = post
        self.record.posts.append(post)
        return post

    def reply(self, author, post):
        post.replies.append(self._post(author, reply_to=post.id))

    def _post(self, author, **fields):
        content = f"{author.id}-{next(self._serial)}"
        body, key = {"content": content, **fields}, {"Idempotency-Key": content}
        return self._write(author, "POST", "/v1/me/feed", body, key)["post_id"]

    def edit(self, post):
        data = {"edits": len(post.edited_at) + 1}
        self._write(post.author, "PATCH", f"/v1/posts/{post.id}", {"data": data})
        post.edited_at.append(time.monotonic())

    def delete(self, post):
        post.deleting = True
        self._write(post.author, "DELETE", f"/v1/posts/{post.id}")
        post.deleted_at = time.monotonic()

    def toggle_like(self, reader, post):
        self._toggle(reader, f"likes/{post.id}", post.likers, reader)

    def toggle_mute(self, reader, author):
        self._toggle(reader, f"mutes/{author.id}", self.muting[reader], author)

    def toggle_follow(self, reader, author):
        self._toggle(reader, f"following/{author.id}", self.following[reader], author)
        if author is self.circle and author in self.following[reader]:
            self._write(author, "PUT", f"/v1/me/follow-requests/{reader.id}")

    def toggle_block(self, reader, author):
        self._toggle(reader, f"blocks/{author.id}", self.blocking[reader], author)
        self.following[reader].discard(author)

    def _toggle(self, reader, path, members, member):
        self._write(reader, "DELETE" if member in members else "PUT", f"/v1/me/{path}")
        members ^= {member}

    def _write(self, account, method, path, body=None, headers=None):
        deadline = time.monotonic() + RETRY_SECONDS
        while True:
            try:
                answer = _ask(account, method, path, body, headers=headers)
            except Unserved:
                self.record.writes.append(False)
                assert time.monotonic() < deadline, f"{method} {path} was never answered."
                time.sleep(0.1)
            else:
                self.record.writes.append(True)
                return answer

    def pages(self, reader, *, limit, **query):
        """Yield a feed's pages, and note all in them that was forbidden before it was asked for."""
        while True:
            began = time.monotonic()
            try:
                page = _ask(reader, "GET", "/v1/me/feed", limit=limit, **query)
            except Unserved:
                self.record.reads.append(None)
                raise
            self.record.reads.append(time.monotonic() - began)
            self.check_shown(reader, page["items"], asked_at=began)
            yield page
            if not page["next"]:
                return
            query = {"cursor": page["next"]}

    def check_shown(self, reader, items, *, asked_at):
        for item in items:
            if not self._may_show(reader, item, asked_at=asked_at):
                self.record.wrongly_shown.append((reader.id, item["id"]))

    def _may_show(self, reader, item, *, asked_at):
        post = self._by_id.get(item["id"])
        if post is None:  # Its publish has not been answered yet.
            timelines = [self._by_handle[handle] for handle in item["to"]]
            return self.wants(reader, self._by_handle[item["author"]["id"]], timelines)
        edits = sum(moment < asked_at for moment in post.edited_at)
        # A deletion during the read may already have purged the body.
        is_current = post.deleting or item["data"].get("edits", 0) >= edits
        is_live = post.deleted_at >= asked_at
        return is_live and is_current and self.wants(reader, post.author, post.timelines)

    def whole_feed(self, reader):
        pages = self.pages(reader, limit=100, order="latest")
        return [item for page in pages for item in page["items"]]

    def poll(self, reader):
        pages = list(self.pages(reader, limit=5, since=self._tokens[reader]))
        self.polled[reader].update(item["id"] for page in pages for item in page["items"])
        self._tokens[reader] = pages[0]["since"]


def _ask(account, method, path, body=None, **options):
    try:
        answer = account.call(method, path, body, **options)
    except (OSError, http.client.HTTPException) as error:
        raise Unserved from error
    if answer.status_code == 503:
        raise Unserved
    assert answer.status_code < 300, (method, path, answer.status_code, answer.content)
    return answer.json() if answer.content else None
