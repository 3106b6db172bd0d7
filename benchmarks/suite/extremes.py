"""Pages that could be slow, against ordinary ones on the same site."""

from collections.abc import Iterator
from statistics import median

from benchmarks.client import FEED
from benchmarks.communities import load_crowd
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.run import Run
from benchmarks.wrk import Wrk

ACCOUNTS = 3_000
POSTS = 90_000
FOLLOWS_EACH = 150
VIEWERS = 20
"""Of each kind."""
SHIELDS = 5_000
"""Blocks, and as many mutes."""
LIKES = 100_000
REPOSTS = 10_000
FOLLOWED_REPOSTERS = 3
ROUNDS = 7


def measure(run: Run) -> Iterator[Figure]:
    with run.new_site() as driver:
        accounts = run.scaled(ACCOUNTS, least=FOLLOWS_EACH + 1)
        load_crowd(driver, accounts=accounts, follows_each=FOLLOWS_EACH, posts=run.scaled(POSTS))
        viewers = driver.sample(3 * VIEWERS)
        ordinary, guarded, audience = (viewers[n::3] for n in range(3))
        fans = [f"fan{number}" for number in range(run.scaled(LIKES))]
        driver.import_follows((fan, "star") for fan in fans)
        shields = run.scaled(SHIELDS)
        driver.import_blocks([(viewer, fan) for viewer in guarded for fan in fans[:shields]])
        driver.import_mutes([(viewer, fan) for viewer in guarded for fan in fans[-shields:]])
        _go_viral(driver, fans=fans, reposters=fans[: run.scaled(REPOSTS)], audience=audience)
        driver.stores.wait_until_idle()

        usual, *others = _milliseconds(run, driver, [ordinary, guarded, audience])

    names = [
        "viewer with 5,000 blocks and 5,000 mutes",
        "post with 100,000 likes and 10,000 reposts",
    ]
    for name, value in zip(names, others, strict=True):
        yield Figure(f"{name}, ms", value, Rival("an ordinary page", usual), Target("at most", 1.5))


def _milliseconds(run: Run, driver: Driver, groups: list[list[str]]) -> list[float]:
    """Time each group's pages in turn, round after round, so that drift touches all alike."""
    for group in groups:
        driver.read_feeds(group)
    loads = [Wrk.getting(driver, f"{FEED}?order=latest", viewers=group) for group in groups]
    rounds = [
        [1_000 / wrk.run(seconds=1, connections=1).per_second for wrk in loads]
        for _ in range(run.scaled(ROUNDS))
    ]
    return [median(times) for times in zip(*rounds, strict=True)]


def _go_viral(
    driver: Driver, *, fans: list[str], reposters: list[str], audience: list[str]
) -> None:
    """Put a much reposted post on the audience's first pages, through some whom they follow."""
    post = driver.model.publish("star")
    reposts = [driver.model.publish(fan, original=post) for fan in reposters]
    driver.import_history([post, *reposts])
    driver.import_likes([(fan, post) for fan in fans])
    driver.import_follows(
        (viewer, reposter)
        for viewer in audience
        for reposter in driver.random.sample(reposters, FOLLOWED_REPOSTERS)
    )
