"""A post's counts, spread over shard rows so that many likes do not all wait for one row."""

from collections.abc import Sequence

from core.db.sql import PreparedStatement
from posts.models import Post

SHARDS = 16
_COUNTS = ("likes", "replies", "reposts", "quotes")


def add_sql(post: str, *, source: str = "", **changes: str) -> str:
    """Return SQL that changes a post's counts, if the `source` clause has a row."""
    return f"""
        INSERT INTO posts_counter AS c (post_id, shard, {", ".join(_COUNTS)})
        SELECT {post}, floor(random() * {SHARDS}),
            {", ".join(changes.get(name, "0") for name in _COUNTS)} {source}
        ON CONFLICT (post_id, shard) DO UPDATE SET
            {", ".join(f"{name} = c.{name} + excluded.{name}" for name in changes)}
    """


_ADD = PreparedStatement(
    add_sql("$post", **{name: f"${name}" for name in _COUNTS}),
    post="bigint",
    **dict.fromkeys(_COUNTS, "int"),
)


def add(post: int, *, likes: int = 0, replies: int = 0, reposts: int = 0, quotes: int = 0) -> None:
    """Change the counts, in the transaction that changes what they count."""
    _ADD.run(post=post, likes=likes, replies=replies, reposts=reposts, quotes=quotes)


def count_in_targets(posts: Sequence[Post], *, change: int) -> None:
    """Count posts, or stop counting them, in the posts that they answer, repost or quote."""
    targets = [
        (target, counter)
        for post in posts
        for target, counter in (
            (post.reply_to_id, "replies"),
            (post.repost_of_id, "reposts"),
            (post.quote_of_id, "quotes"),
        )
        if target
    ]
    for target, counter in sorted(targets):  # One order of locking prevents deadlock.
        add(target, **{counter: change})
