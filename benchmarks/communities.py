"""Generated sites, shaped like those that the peers are timed on."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np

from benchmarks.checks import expect
from benchmarks.driver import Driver
from benchmarks.model import Edge

FULL_FEED = 400
AUTHOR = "author"


def load_crowd(driver: Driver, *, accounts: int, follows_each: int, posts: int) -> None:
    """Load accounts that favour the popular and post evenly, and warm every feed."""
    names = _names(accounts)
    driver.import_follows(_zipf_follows(names, each=follows_each, random=driver.random))
    driver.import_posts(driver.random.choices(names, k=posts))
    warm_feeds(driver, names, holding=1)


def load_audience(driver: Driver, *, followers: int) -> list[str]:
    """Load `AUTHOR`, with enough posts to fill a feed, and return followers with cold feeds."""
    names = _names(followers)
    driver.import_follows((name, AUTHOR) for name in names)
    driver.import_posts([AUTHOR] * FULL_FEED)
    return names


def warm_feeds(driver: Driver, viewers: Sequence[str], *, holding: int = FULL_FEED) -> None:
    """Open each feed, which must leave at least that many posts in its list in Redis."""
    driver.read_feeds(viewers)
    for viewer, held in driver.stores.cached_feeds(viewers):
        expect(len(held) >= holding, f"The cached feed of {viewer} holds {len(held)} posts.")


def _names(count: int) -> list[str]:
    return [f"user{number}" for number in range(1, count + 1)]


def _zipf_follows(names: Sequence[str], *, each: int, random: Random) -> Iterator[Edge]:
    """Draw `each` different followees for every account: the nth name with weight 1/n."""
    generator = np.random.default_rng(random.getrandbits(64))
    weights = 1 / np.arange(1, len(names) + 1)
    weights /= weights.sum()
    for index, follower in enumerate(names):
        drawn = generator.choice(len(names), each + 1, replace=False, p=weights)
        for other in drawn[drawn != index][:each]:
            yield follower, names[other]
