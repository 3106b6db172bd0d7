"""Pages that could be slow, against ordinary ones on the same site."""

from collections.abc import Iterator

from benchmarks.client import FEED
from benchmarks.communities import load_crowd
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.stopwatch import Call, time_in_turn

ACCOUNTS = 3_000
POSTS = 90_000
FOLLOWS_EACH = 150
VIEWERS = 20
"""Of each kind."""
BLOCKS_AND_MUTES = 5_000
"""Blocks, and as many mutes."""
LIKES = 100_000
REPOSTS = 10_000
FOLLOWED_REPOSTERS = 3
PAGES_EACH = 10


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        accounts = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
        load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        viewers = driver.sample(3 * VIEWERS)
        ordinary, blockers, audience = (viewers[n::3] for n in range(3))
        fans = [f"fan{number}" for number in range(run.scaled(LIKES))]
        driver.import_follows((fan, "star") for fan in fans)
        count = run.scaled(BLOCKS_AND_MUTES)
        driver.import_blocks([(viewer, fan) for viewer in blockers for fan in fans[:count]])
        driver.import_mutes([(viewer, fan) for viewer in blockers for fan in fans[-count:]])
        _add_viral_post(driver, fans=fans, reposters=fans[: run.scaled(REPOSTS)], audience=audience)
        driver.stores.wait_until_idle()

        usual, *others = _milliseconds(driver, [ordinary, blockers, audience])

    names = [
        "viewer with 5,000 blocks and 5,000 mutes",
        "post with 100,000 likes and 10,000 reposts",
    ]
    for name, value in zip(names, others, strict=True):
        yield Figure(f"{name}, ms", value, Rival("an ordinary page", usual), Target("at most", 1.5))


def _milliseconds(driver: Driver, groups: list[list[str]]) -> list[float]:
    for group in groups:
        driver.read_feeds(group)
    cases = [[Call("GET", f"{FEED}?order=latest", viewer) for viewer in group] for group in groups]
    timings = time_in_turn([(driver.site, calls * PAGES_EACH) for calls in cases], repeatable=True)
    return [timing.milliseconds for timing in timings]


def _add_viral_post(
    driver: Driver, *, fans: list[str], reposters: list[str], audience: list[str]
) -> None:
    """Put a viral post on the audience's first pages, through reposters whom they follow."""
    post = driver.model.publish("star")
    reposts = [driver.model.publish(fan, original=post) for fan in reposters]
    driver.import_history([post, *reposts])
    driver.import_likes([(fan, post) for fan in fans])
    driver.import_follows(
        (viewer, reposter)
        for viewer in audience
        for reposter in driver.random.sample(reposters, FOLLOWED_REPOSTERS)
    )
