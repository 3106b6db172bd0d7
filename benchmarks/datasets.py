"""Two generated sites of one shape, the second ten times the first, and what their feeds hold."""

import logging
import time
from dataclasses import dataclass

from benchmarks import bulk
from benchmarks.bulk import zipf
from benchmarks.driver import Driver

ACCOUNTS = 10_000
"""This and the next two numbers are for the small site."""
FANS = 150_000
POSTS = 500_000
FOLLOWS_EACH = 100
DAYS = 6
GROUP = 100
PULLED = 200
"""The last accounts are marked as pulled, and only one group of viewers follows them."""
TAGS = 30
STAR = "user1"
"""Followed by every fan."""

FOLLOWS = {
    "few": 5,
    "usual": 150,
    "cold": 150,
    "cold_ranked": 150,
    "changing": 150,
    "many": 5_000,
    "pulling": PULLED,
}
"""Groups of viewers, and how many accounts each member follows."""

logger = logging.getLogger(__name__)

# The plain definition of a feed, for sites that have mutes but no other privacy.
_FEED = """
    WITH source AS MATERIALIZED (
        SELECT followee_id AS id FROM social_follow WHERE follower_id = %(me)s UNION SELECT %(me)s
    ), muted AS (SELECT target_id AS id FROM social_mute WHERE account_id = %(me)s),
    wanted AS MATERIALIZED (
        SELECT p.id, coalesce(p.repost_of_id, p.id) AS subject
        FROM source JOIN posts_post p ON p.author_id = source.id
        WHERE p.reply_to_id IS NULL AND p.deleted_at IS NULL AND source.id NOT IN (TABLE muted)
            AND NOT EXISTS (
                SELECT FROM posts_post WHERE id = p.repost_of_id AND author_id IN (TABLE muted)
            )
    )
    SELECT id::text FROM (
        SELECT id, (id >> 20) - (lag(id) OVER (PARTITION BY subject ORDER BY id) >> 20) AS gap
        FROM wanted
    ) folded WHERE gap IS NULL OR gap >= 24 * 3600 * 1000 ORDER BY folded.id DESC LIMIT %(depth)s
"""

# Each of the newest posts gets one of the tags, and three likes.
_ADD_TRENDS = f"""
    WITH newest AS (
        SELECT id, ' #t' || row_number() OVER (ORDER BY id) % {TAGS} AS tag FROM posts_post
        WHERE words <> '' AND reply_to_id IS NULL ORDER BY id DESC LIMIT {TAGS * 50}
    ), tagged AS (
        UPDATE posts_post p SET content = content || tag, words = words || tag,
            version = draw_ids(1)
        FROM newest WHERE p.id = newest.id
    ), liked AS (
        INSERT INTO posts_like (account_id, post_id, since)
        SELECT account, id, draw_ids(1) FROM newest, generate_series(2, 5) account
        ON CONFLICT DO NOTHING RETURNING post_id
    )
    INSERT INTO posts_counter AS c (post_id, shard, likes) SELECT post_id, 0, count(*) FROM liked
    GROUP BY 1 ON CONFLICT (post_id, shard) DO UPDATE SET likes = c.likes + excluded.likes
"""


@dataclass
class Dataset:
    driver: Driver
    accounts: int
    posts: int
    fans: int
    created_ms: int
    has_trends: bool = False

    @classmethod
    def build(cls, driver: Driver, *, size: float) -> "Dataset":
        accounts, posts = max(round(ACCOUNTS * size), 4 * PULLED), max(round(POSTS * size), 20_000)
        dataset = cls(driver, accounts, posts, round(FANS * size), int(time.time() * 1_000))
        logger.info("Generating %s accounts and %s posts", f"{accounts:,}", f"{posts:,}")
        bulk.load(driver, dataset._graph() + dataset._history() + dataset._accounts())
        driver.stores.sql("UPDATE core_pass SET full_requested = true")
        driver.stores.wait_until_idle()
        driver.stores.sql(dataset._fans())
        driver.stores.wait_until_idle()
        return dataset

    def add_trends(self) -> None:
        """Make the newest posts and their tags, from `t0` up, trend. A repeat does nothing."""
        if not self.has_trends:
            self.driver.stores.sql(_ADD_TRENDS)
            self.driver.site.run("ranker", "refresh")
            self.has_trends = True

    def group(self, name: str) -> list[str]:
        return [f"{name}{number}" for number in range(GROUP)]

    def users(self, count: int = GROUP) -> list[str]:
        """Choose ordinary accounts: neither the most followed, nor those marked as pulled."""
        numbers = self.driver.random.sample(range(PULLED, self.accounts - PULLED), count)
        return [f"user{number}" for number in numbers]

    def recent_posts(self, count: int = GROUP) -> list[str]:
        """Choose posts with a reply and a repost each, and likes."""
        tens = self.driver.random.sample(range(self.posts // 10 * 9 // 10, self.posts // 10), count)
        return [str(self._first_id + ten * 10 * self._step) for ten in tens]

    def feed(self, viewer: str, *, depth: int) -> list[str]:
        sql = self.driver.stores.sql
        [(me,)] = sql("SELECT id FROM accounts_account WHERE handle = %s", [viewer])
        return [post for (post,) in sql(_FEED, {"me": me, "depth": depth})]

    @property
    def _step(self) -> int:
        return DAYS * 86_400_000 // self.posts << 20

    @property
    def _first_id(self) -> int:
        return (self.created_ms << 20) - (self.posts + 1) * self._step

    def _post(self, number: str) -> str:
        return f"({self._first_id} + ({number})::bigint * {self._step})"

    def _random_account(self) -> str:
        return f"(1 + floor(random() * {self.accounts}))::int"

    def _members(self, name: str) -> tuple[int, int]:
        first = self.accounts + 1 + list(FOLLOWS).index(name) * GROUP
        return first, first + GROUP - 1

    def _graph(self) -> str:
        def follow(members: tuple[int, int], count: int, draw: str, *, draws: int) -> str:
            # Using `n` in the subquery makes PostgreSQL choose again for each follower.
            return f"""
                INSERT INTO social_follow (follower_id, followee_id, since)
                SELECT n, other, n::bigint << 24 | other FROM generate_series{members} n, LATERAL (
                    SELECT other FROM (
                        SELECT k, {draw} AS other FROM generate_series(1, {draws} + n * 0) k
                    ) drawn WHERE other <> n GROUP BY other ORDER BY min(k) LIMIT {count}
                ) chosen;
            """

        popular, pulled = zipf(self.accounts - PULLED), f"{self.accounts} - k % {PULLED}"
        groups = (
            follow(
                self._members(name),
                count,
                pulled if name == "pulling" else popular,
                draws=12 * count,
            )
            for name, count in FOLLOWS.items()
        )
        return f"""
            {follow((1, self.accounts), FOLLOWS_EACH, popular, draws=FOLLOWS_EACH * 2)}
            {"".join(groups)}
            INSERT INTO social_mute (account_id, target_id, since)
            SELECT follower_id, followee_id, since FROM social_follow WHERE random() < 0.02;
        """

    def _history(self) -> str:
        """Of ten posts one is a reply and one a repost. The newest fifth have two likes each."""
        words = ", ".join([f"'w' || {zipf(5_000)}"] * 4)
        picture = """'[{"url": "https://pictures.example/1.jpg", "content_type": "image/jpeg",
            "width": null, "height": null, "alt": ""}]'::jsonb"""
        newest = f"{self.posts} - floor(random() * {self.posts // 5})::int"
        return f"""
            INSERT INTO posts_post
                (id, author_id, reply_to_id, repost_of_id, imported, media, content, words)
            SELECT *, content FROM (SELECT {self._post("n")}, {self._random_account()},
                CASE WHEN n % 10 = 3 THEN {self._post("n - 3")} END,
                CASE WHEN n % 10 = 7 THEN {self._post("n - 7")} END,
                true, CASE WHEN n % 5 = 1 THEN {picture} END,
                CASE WHEN n % 10 = 7 THEN '' ELSE concat_ws(' ', {words}) END AS content
            FROM generate_series(0, {self.posts}) n) generated;

            INSERT INTO posts_like (account_id, post_id, since)
            SELECT DISTINCT ON (1, 2) account, {self._post("n")}, {self._post("n")} + k % 1000000
            FROM (
                SELECT k, {self._random_account()} AS account, {newest} AS n
                FROM generate_series(1, {self.posts * 2 // 5}) k
            ) drawn WHERE n % 10 <> 7;

            -- Only a like of a post from one's own feed can train a ranker.
            INSERT INTO posts_like (account_id, post_id, since)
            SELECT follower, id, id + 1000000 FROM posts_post JOIN (
                SELECT followee_id AS author_id, min(follower_id) AS follower
                FROM social_follow GROUP BY 1
            ) one_each USING (author_id)
            WHERE id > {self._post(str(self.posts * 4 // 5))}
                AND (id - {self._first_id}) / {self._step} % 50 = 1
            ON CONFLICT DO NOTHING;

            INSERT INTO posts_counter (post_id, shard, likes, replies, reposts)
            SELECT post, 0, sum(likes), sum(replies), sum(reposts) FROM (
                SELECT post_id, 1, 0, 0 FROM posts_like
                UNION ALL SELECT reply_to_id, 0, 1, 0 FROM posts_post WHERE reply_to_id > 0
                UNION ALL SELECT repost_of_id, 0, 0, 1 FROM posts_post WHERE repost_of_id > 0
            ) acts(post, likes, replies, reposts) GROUP BY post ORDER BY post;
        """

    def _accounts(self) -> str:
        def count(table: str, column: str) -> str:
            return f"LEFT JOIN (SELECT {column} AS id, count(*) FROM {table} GROUP BY 1)"

        members = " UNION ALL ".join(
            f"SELECT {self._members(name)[0]} + n, '{name}' || n "
            f"FROM generate_series(0, {GROUP - 1}) n"
            for name in FOLLOWS
        )
        return f"""
            INSERT INTO accounts_account
                (id, handle, name, version, follower_count, following_count, post_count)
            SELECT id, handle, handle, id,
                coalesce(followers.count, 0), following.count, coalesce(posts.count, 0)
            FROM (
                SELECT n, 'user' || n FROM generate_series(1, {self.accounts}) n UNION ALL {members}
            ) named(id, handle)
            {count("social_follow", "followee_id")} followers USING (id)
            {count("social_follow", "follower_id")} following USING (id)
            {count("posts_post WHERE reply_to_id IS NULL", "author_id")} posts USING (id)
            ORDER BY id;

            INSERT INTO feeds_pulledauthor (account_id, still_pushed)
            SELECT id, false FROM accounts_account WHERE id = 1 OR follower_count > 50000
                OR id BETWEEN {self.accounts - PULLED + 1} AND {self.accounts};
        """

    def _fans(self) -> str:
        first = self.accounts + len(FOLLOWS) * GROUP + 1
        fans = f"generate_series({first}, {first + self.fans - 1}) n"
        return f"""
            INSERT INTO accounts_account (id, handle, version, following_count)
            SELECT n, 'fan' || n, n, 1 FROM {fans};
            INSERT INTO social_follow (follower_id, followee_id, since)
            SELECT n, 1, n::bigint << 24 FROM {fans};
            UPDATE accounts_account SET follower_count = follower_count + {self.fans} WHERE id = 1;
            SELECT setval('accounts_account_id_seq', {first + self.fans});
        """
