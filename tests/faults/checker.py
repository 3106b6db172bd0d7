"""What must be true of a world once its clients have stopped."""

import time
from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    """Each is a list of examples, and must be empty."""

    lost: list = field(default_factory=list)
    doubled: list = field(default_factory=list)
    wrongly_shown: list = field(default_factory=list)
    missed_by_polls: list = field(default_factory=list)
    missed_by_streams: list = field(default_factory=list)
    missed_by_webhook: list = field(default_factory=list)
    miscounted: list = field(default_factory=list)


def missing(world, reader, posts, feed):
    """Return which of the posts belong in a feed, which has just been read, and are not there."""
    shown = {item["id"] for item in feed}
    return [(reader.id, post.id) for post in _due(world, reader, posts) if post.id not in shown]


def _due(world, reader, posts):
    live = (post for post in posts if not post.deleting)
    return [post for post in live if world.wants(reader, post.author, post.timelines)]


def examine(world):
    found = Findings(wrongly_shown=world.record.wrongly_shown)
    live = {post.id: post for post in world.record.posts if not post.deleting}
    for reader in world.readers:
        feed = world.whole_feed(reader)
        found.lost += missing(world, reader, live.values(), feed)
        copies = Counter(item["content"] for item in feed)
        found.doubled += [(reader.id, content) for content in copies if copies[content] > 1]
        for item in feed:
            if post := live.get(item["id"]):
                _count(found, post.id, item, likes=len(post.likers), replies=len(post.replies))
    for reader in world.steady:
        world.poll(reader)
        for post in _due(world, reader, live.values()):
            if post.is_backdated and post.id in world.polled[reader]:
                found.wrongly_shown.append((reader.id, post.id))
            if not post.is_backdated and post.id not in world.polled[reader]:
                found.missed_by_polls.append((reader.id, post.id))
    for account in [*world.authors, world.guest, world.historian, *world.groups, *world.restless]:
        _count(
            found,
            account.id,
            account.get(f"/v1/accounts/{account.id}"),
            posts=sum(account in post.timelines for post in live.values()),
            followers=sum(account in followed for followed in world.following.values()),
            following=len(world.following.get(account, ())),
        )
    return found


def examine_streams(world, listeners, found, *, seconds):
    """Wait that long for the last events."""
    news = [post for post in world.record.posts if not post.is_backdated]
    history = {post.id for post in world.record.posts if post.is_backdated}

    def missed():
        due = ((one, post.id) for one in listeners for post in _due(world, one.reader, news))
        return [(one.reader.id, post) for one, post in due if post not in one.posts]

    found.missed_by_streams = _left_after(seconds, missed)
    for one in listeners:
        found.wrongly_shown += [(one.reader.id, post) for post in one.posts & history]


def examine_webhook(world, receiver, found, *, seconds):
    """It must tell of each acknowledged change to a post, and of none that was not made."""
    due = set()
    for post in world.record.posts:
        due.update([] if post.is_backdated else [("post.created", post.id)])
        due.update(("reply.created", reply) for reply in post.replies)
        due.update([("post.updated", post.id)] if post.edited_at else [])
        due.update([("post.deleted", post.id)] if post.deleting else [])

    def told():
        own = (event for event in receiver.events if world.has_account(event["account_id"]))
        events = ((event["type"], event["post_id"]) for event in own)
        return {(type_, post) for type_, post in events if type_.startswith(("post.", "reply."))}

    found.missed_by_webhook = _left_after(seconds, lambda: sorted(due - told()))
    found.wrongly_shown += sorted(told() - due)


def _left_after(seconds, find):
    deadline = time.monotonic() + seconds
    while (left := find()) and time.monotonic() < deadline:
        time.sleep(0.05)
    return left


def _count(found, name, shown, **expected):
    if not expected.items() <= shown["counts"].items():
        found.miscounted.append((name, shown["counts"], expected))
