"""Comparing the cached lists with the plain SQL definition of what they should hold."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta

from accounts.actions import bump_graph_versions
from core import ids
from core.db.sql import Statement, int_array
from feeds.inspection import heads_hold
from feeds.sources import IS_NOT_BEHIND_HEAD
from feeds.store import lists, watermarks
from feeds.store.lists import CachedList
from posts.actions import HISTORY_ADDED
from posts.timelines import ON_TIMELINE, newest_on

MAX_DELIVERY_LAG = timedelta(seconds=30)

_OLDEST_UNDELIVERED = Statement(
    f"""
    SELECT min(id) FROM posts_post
    WHERE id > $watermark AND id < $before AND {ON_TIMELINE} AND NOT imported
    """,
    watermark="bigint",
    before="bigint",
)
_ON_TIMELINE = newest_on(
    "timeline",
    where=f"id > $floor AND id <= $watermark AND {IS_NOT_BEHIND_HEAD}",
    limit="ALL",
    is_own="$is_feed AND timeline = $account",
    in_group="NOT ($is_feed AND timeline = $account)",  # A group's feed has only what it wrote.
)
# A feed may lack a timeline's history until a job has made it stale.
_EXPECTED = Statement(
    f"""
    SELECT handle, generation, graph_version, ARRAY(
        SELECT id FROM unnest($account || ARRAY(
            SELECT followee_id FROM social_follow
            WHERE $is_feed AND follower_id = $account AND followee_id <> ALL($pulled)
                AND followee_id NOT IN (
                    SELECT subject FROM core_job WHERE kind = '{HISTORY_ADDED}' AND NOT set_aside
                )
        )) timeline, LATERAL {_ON_TIMELINE} posts
    ) FROM feeds_site, accounts_account WHERE accounts_account.id = $account
    """,
    heads="bigint[]",
    account="int",
    is_feed="bool",
    pulled="int[]",
    floor="bigint",
    watermark="bigint",
)


@dataclass(frozen=True)
class Comparison:
    account: int
    handle: str
    is_feed: bool
    missing: list[int]
    """Posts that the list should hold and lacks. Extra posts do no harm: the gate drops them."""

    def __str__(self) -> str:
        which = "feed" if self.is_feed else "own list"
        return f"The cached {which} of {self.handle} lacks posts {self.missing}"

    def repair(self) -> None:
        if self.is_feed:
            bump_graph_versions([self.account])
        else:
            lists.drop(lists.author_keys([self.account]))


def why_unchecked() -> str | None:
    """Return why the lists cannot be checked, or None. A check needs a recent watermark."""
    watermark = watermarks.lowest_watermark()
    if not watermark:
        return "Redis holds no delivery watermark"
    before = ids.generate() - ids.span(MAX_DELIVERY_LAG)
    if post := _OLDEST_UNDELIVERED.value(watermark=watermark, before=before):
        return f"no post since {ids.time_of(post):%Y-%m-%d %H:%M:%S} UTC is known to be delivered"
    return None


def compare_lists(accounts: Sequence[int]) -> Iterator[Comparison]:
    """Compare these accounts' lists, up to the delivery watermark. Stale lists are skipped."""
    for is_feed, keys in ((True, lists.feed_keys(accounts)), (False, lists.author_keys(accounts))):
        for account, cached in zip(accounts, lists.read(keys, renew=False), strict=True):
            if cached and (comparison := _compare(account, cached, is_feed=is_feed)):
                yield comparison


def _compare(account: int, cached: CachedList, *, is_feed: bool) -> Comparison | None:
    [(handle, generation, graph_version, expected)] = _EXPECTED.rows(
        account=account,
        is_feed=is_feed,
        pulled=int_array(list(cached.pulled)),
        heads=int_array(cached.heads),
        floor=cached.floor,
        watermark=cached.watermark,
    )
    if (cached.generation, cached.graph_version) != (generation, graph_version):
        return None
    if not heads_hold(account, cached):
        return None
    missing = sorted(set(expected) - set(cached.entries["id"].tolist()))
    return Comparison(account, handle, is_feed, missing)
