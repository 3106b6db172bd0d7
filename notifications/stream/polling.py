"""What a stream sends. It comes from the same reads as the API's, so it shows nothing more."""

from collections.abc import Iterable
from dataclasses import dataclass, field

import msgspec

from accounts.tokens import Credential
from feeds.queries import FeedFilter
from feeds.read import home
from feeds.read.viewer import Viewer
from notifications.inbox.queries import count_unread
from posts import queries
from posts.hydration import hydrate
from posts.items import Item

PAGE_SIZE = 100


def event(name: str, data: object, *, since: str | None = None) -> bytes:
    # An app's `data` can have line breaks between its values, and never inside one.
    text = msgspec.json.encode(data).replace(b"\n", b" ").replace(b"\r", b" ")
    id_line = f"id: {since}\n" if since else ""
    return b"%b%b\n\n" % (f"event: {name}\n{id_line}data: ".encode(), text)


@dataclass(slots=True)
class Subscription:
    """What a client has asked for, and what it has been sent.

    Each `poll` method changes this only after its last read, so it can be repeated if it fails.
    """

    account: int
    credential: Credential
    since: str
    only: FeedFilter
    watched: dict[str, int]
    """The id of each post that the client named."""
    author_data: bool
    cursor: str | None = None
    """Set while a poll has more pages to send."""
    unread: int | None = None
    sent: dict[str, int] = field(default_factory=dict)
    """A hash of each watched post as it was last sent."""
    related: tuple[int, ...] = ()
    """The posts that the watched ones repost, quote or are under."""

    def is_about(self, posts: set[int]) -> bool:
        return not (posts.isdisjoint(self.watched.values()) and posts.isdisjoint(self.related))

    def poll_feed(self) -> bytes:
        page = home.page(
            Viewer(self.account, self.credential),
            limit=PAGE_SIZE,
            cursor=self.cursor,
            since=self.since,
            only=self.only,
            author_data=self.author_data,
        )
        was_walking, self.cursor = bool(self.cursor), page.next
        # The token moves on only with the last page, so a client that reconnects misses nothing.
        if not page.next:
            self.since = page.since
        page.next, page.since = None, self.since
        is_news = page.items or (was_walking and not self.cursor)
        return event("posts", page, since=self.since) if is_news else b""

    def poll_unread(self) -> bytes:
        count = count_unread(Viewer(self.account, self.credential))
        was, self.unread = self.unread, count
        # The first one has an id, so that a client that has had no post can also resume.
        since = self.since if was is None else None
        return b"" if count == was else event("unread", {"count": count}, since=since)

    def poll_watched(self) -> bytes:
        if not self.watched:
            return b""
        visible = queries.visible(list(self.watched.values()), viewer=self.account)
        by_id = {int(item.id): item for item in hydrate(visible, author_data=self.author_data)}
        items = {name: by_id.get(post) for name, post in self.watched.items()}
        now = {name: hash(msgspec.json.encode(item)) for name, item in items.items()}
        changed = [name for name in now if now[name] != self.sent.get(name)]
        self.sent, self.related = now, tuple(_parents(by_id.values()))
        data = {
            "items": [items[name] for name in changed if items[name]],
            "gone": [name for name in changed if not items[name]],
        }
        return event("items", data) if changed else b""


def _parents(items: Iterable[Item]) -> Iterable[int]:
    for item in items:
        subject = item.repost_of or item
        yield from (int(post) for post in (subject.id, subject.quote_id, subject.reply_to) if post)
