"""A few accounts, what they can do over HTTP, and a record of what the site told them."""

import http.client
import itertools
import math
import time
from collections import defaultdict
from dataclasses import dataclass, field

from tests.remote import Remote

RETRY_SECONDS = 60

_worlds = itertools.count()


class Unserved(Exception):
    """A 503, or no answer at all."""


@dataclass
class Post:
    id: str
    author: Remote
    content: str
    is_doomed: bool
    """It may be deleted at any moment, so nobody likes it or replies to it."""
    deleting: bool = False
    deleted_at: float = math.inf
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
    Restless ones do, and each is driven by one thread, which thus knows what it may be shown.
    """

    def __init__(self, site):
        server, number = Remote(site), next(_worlds)

        def accounts(role, count):
            return [server.account(f"{role}-{number}-{n}") for n in range(count)]

        self.authors, self.steady = accounts("author", 4), accounts("steady", 5)
        self.restless = accounts("restless", 2)
        [self.guest] = accounts("guest", 1)  # An author who posts only when a test says so.
        self.readers = self.steady + self.restless
        self.record, self._serial = Record(), itertools.count()
        self._by_id, self._tokens, self.polled = {}, {}, defaultdict(set)
        self.following = {reader: {*self.authors, self.guest} for reader in self.readers}
        self.muting, self.blocking = defaultdict(set), defaultdict(set)
        for reader in self.readers:
            reader.follow(*self.authors, self.guest)
        for fan in accounts("fan", 6):  # Enough to have the first author pulled.
            fan.follow(self.authors[0])
            self.following[fan] = {self.authors[0]}
        for reader in self.steady:
            self._tokens[reader] = reader.page()["since"]

    def wants(self, reader, author):
        return author in self.following[reader] and author not in self.muting[reader]

    def publish(self, author, *, is_doomed=False):
        post = Post(*self._post(author), is_doomed)
        self._by_id[post.id] = post
        self.record.posts.append(post)
        return post

    def reply(self, author, post):
        post.replies.append(self._post(author, reply_to=post.id)[0])

    def _post(self, author, **fields):
        content = f"{author.id}-{next(self._serial)}"
        body, key = {"content": content, **fields}, {"Idempotency-Key": content}
        return self._write(author, "POST", "/v1/me/feed", body, key)["post_id"], author, content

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
        unwanted = {author.id for author in self.authors if not self.wants(reader, author)}
        while True:
            began = time.monotonic()
            try:
                page = _ask(reader, "GET", "/v1/me/feed", limit=limit, **query)
            except Unserved:
                self.record.reads.append(None)
                raise
            self.record.reads.append(time.monotonic() - began)
            for item in page["items"]:
                post = self._by_id.get(item["id"])
                if item["author"]["id"] in unwanted or (post and post.deleted_at < began):
                    self.record.wrongly_shown.append((reader.id, item["id"]))
            yield page
            if not page["next"]:
                return
            query = {"cursor": page["next"]}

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
