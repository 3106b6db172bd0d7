"""A post's counts, spread over shard rows so that many likes do not all wait for one row."""

import random

from core.db.sql import PreparedStatement

SHARDS = 16

_ADD = PreparedStatement(
    """
    INSERT INTO posts_counter AS c (post_id, shard, likes, replies, reposts)
    VALUES ($post, $shard, $likes, $replies, $reposts)
    ON CONFLICT (post_id, shard) DO UPDATE SET
        likes = c.likes + $likes, replies = c.replies + $replies, reposts = c.reposts + $reposts
    """,
    post="bigint",
    shard="smallint",
    likes="int",
    replies="int",
    reposts="int",
)


def add(post: int, *, likes: int = 0, replies: int = 0, reposts: int = 0) -> None:
    """Change the counts, in the transaction that changes what they count."""
    shard = random.randrange(SHARDS)
    _ADD.run(post=post, shard=shard, likes=likes, replies=replies, reposts=reposts)
