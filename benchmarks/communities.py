"""Generated sites, shaped like those that the peers are timed on."""

from collections.abc import Iterator, Sequence
from random import Random
from typing import Any

import numpy as np

from benchmarks.checks import expect
from benchmarks.driver import Driver
from benchmarks.model import Edge, Post

FULL_FEED = 400
AUTHOR = "author"

REPOST_SHARE = 0.1
PICTURE_SHARE = 0.2
LIKES_PER_POST = 2
BLOCKS_AND_MUTES_EACH = 3
"""Every account mutes this many of those it follows, and blocks as many strangers."""
GROUPS_EACH = 3
GROUP_SHARE, QUOTE_SHARE, EDIT_SHARE = 0.1, 0.05, 0.05


def load_crowd(
    driver: Driver, *, accounts: int, follows_each: int, posts: int, groups: int = 0
) -> None:
    """Load accounts that mostly follow popular ones, with posts and likes. Warm every feed.

    A site with groups also has quotes and edited posts. Otherwise every post is plain.
    """
    names, random = _names(accounts), driver.random
    driver.import_follows(_zipf_follows(names, each=follows_each, random=random))
    memberships = _join_groups(driver, names, count=groups) if groups else {}
    driver.import_history(_history(driver, names, memberships, count=posts))
    originals = [post for post in driver.model.posts if not post.original]
    popularity = [random.paretovariate(1.5) for _ in originals]
    liked = random.choices(originals, popularity, k=LIKES_PER_POST * posts)
    driver.import_likes([(random.choice(names), post) for post in liked])
    following = driver.model.following
    driver.import_mutes(
        [
            (name, other)
            for name in names
            for other in random.sample(
                sorted(following[name] - driver.model.groups), BLOCKS_AND_MUTES_EACH
            )
        ]
    )
    driver.import_blocks(
        [
            (name, other)
            for name in names
            for other in random.sample(names, BLOCKS_AND_MUTES_EACH)
            if other != name
        ]
    )
    driver.stores.wait_until_idle()
    warm_feeds(driver, names, holding=1)


def _join_groups(driver: Driver, names: Sequence[str], *, count: int) -> dict[str, list[str]]:
    groups = [f"group{number}" for number in range(count)]
    memberships = {name: driver.random.sample(groups, GROUPS_EACH) for name in names}
    driver.import_groups(groups)
    driver.import_follows((name, group) for name in names for group in memberships[name])
    return memberships


def _history(
    driver: Driver, names: Sequence[str], memberships: dict[str, list[str]], *, count: int
) -> list[Post]:
    """Make one post for each second until now. A repost is of a post from the previous hour."""
    model, random = driver.model, driver.random
    for age in range(count, 0, -1):
        author = random.choice(names)
        earlier = (
            model.posts[-random.randint(1, min(len(model.posts), 3_600))] if model.posts else None
        )
        if earlier and random.random() < REPOST_SHARE and author not in earlier.subject.reposts:
            model.publish(author, age=age, original=earlier.subject)
        else:
            fields: dict[str, Any] = {"has_picture": random.random() < PICTURE_SHARE}
            if memberships and random.random() < GROUP_SHARE:
                fields["group"] = random.choice(memberships[author])
            if memberships and earlier and random.random() < QUOTE_SHARE:
                fields["quoted"] = earlier.subject
            if memberships and random.random() < EDIT_SHARE:
                fields["is_edited"] = True
            model.publish(author, age=age, **fields)
    return model.posts


def load_audience(driver: Driver, *, followers: int) -> list[str]:
    """Load `AUTHOR`, with enough posts to fill a feed, and return followers with cold feeds."""
    names = _names(followers)
    driver.import_follows((name, AUTHOR) for name in names)
    driver.import_posts([AUTHOR] * FULL_FEED)
    return names


def warm_feeds(driver: Driver, viewers: Sequence[str], *, holding: int = FULL_FEED) -> None:
    """Open each feed, which must leave at least that many posts in its list in Redis."""
    driver.read_feeds(viewers)
    if driver.site.checkout:  # Only this checkout's lists can be decoded.
        return
    for viewer, held in driver.stores.cached_feeds(viewers):
        expect(len(held) >= holding, f"The cached feed of {viewer} holds {len(held)} posts.")


def _names(count: int) -> list[str]:
    return [f"user{number}" for number in range(1, count + 1)]


def _zipf_follows(names: Sequence[str], *, each: int, random: Random) -> Iterator[Edge]:
    """Choose `each` different followees for every account: the nth name with weight 1/n."""
    generator = np.random.default_rng(random.getrandbits(64))
    weights = 1 / np.arange(1, len(names) + 1)
    weights /= weights.sum()
    for index, follower in enumerate(names):
        chosen = generator.choice(len(names), each + 1, replace=False, p=weights)
        for other in chosen[chosen != index][:each]:
            yield follower, names[other]
