"""What must be true of a world once its clients have stopped."""

from collections import Counter
from dataclasses import dataclass, field


@dataclass
class Findings:
    """Each is a list of examples, and must be empty."""

    lost: list = field(default_factory=list)
    doubled: list = field(default_factory=list)
    wrongly_shown: list = field(default_factory=list)
    missed_by_polls: list = field(default_factory=list)
    miscounted: list = field(default_factory=list)


def missing(world, reader, posts, feed):
    """Return which of the posts belong in a feed, which has just been read, and are not there."""
    shown = {item["id"] for item in feed}
    due = (post for post in posts if world.wants(reader, post.author) and not post.deleting)
    return [(reader.id, post.id) for post in due if post.id not in shown]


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
        found.missed_by_polls += [(reader.id, post) for post in live.keys() - world.polled[reader]]
    for account in [*world.authors, world.guest, *world.restless]:
        _count(
            found,
            account.id,
            account.get(f"/v1/accounts/{account.id}"),
            posts=sum(post.author is account for post in live.values()),
            followers=sum(account in followed for followed in world.following.values()),
            following=len(world.following.get(account, ())),
        )
    return found


def _count(found, name, shown, **expected):
    if not expected.items() <= shown["counts"].items():
        found.miscounted.append((name, shown["counts"], expected))
