"""SQL for the public kinds of engagement: likes, replies and reposts. Never saves or hides."""

IN_TIME_ORDER = "at > 0"
"""A query needs this condition to use the indexes that have reposts in time order."""


def sql_latest_by(account: str, *, where: str = "true", limit: int) -> str:
    """Return a subquery for the `post` and `at` of an account's latest engagements.

    `where` may test `at`, which is an id. A post comes once, with the earliest of those read.
    """
    latest = f"WHERE {IN_TIME_ORDER} AND {where} ORDER BY at DESC LIMIT {limit}"
    return f"""(
        SELECT post, min(at) AS at FROM (
            (SELECT * FROM (
                SELECT post_id AS post, since AS at FROM posts_like WHERE account_id = {account}
            ) likes {latest})
            UNION ALL (SELECT * FROM (
                SELECT reply_to_id, id AS at FROM posts_post
                WHERE author_id = {account} AND reply_to_id IS NOT NULL AND deleted_at IS NULL
            ) replies {latest})
            UNION ALL (SELECT * FROM (
                SELECT repost_of_id, id AS at FROM posts_post
                WHERE author_id = {account} AND repost_of_id IS NOT NULL AND deleted_at IS NULL
            ) reposts {latest})
        ) acts GROUP BY post ORDER BY 2 DESC LIMIT {limit}
    )"""


def sql_engagers_of(post: str, *, where: str, order: str, limit: int) -> str:
    """Return a subquery for the `account` and `at` of a post's first engagers in that order.

    `where` may test both. An account comes once, with the earliest of the engagements read.
    """
    first = f"WHERE {IN_TIME_ORDER} AND {where} ORDER BY at {order} LIMIT {limit}"
    return f"""(
        SELECT account, min(at) AS at FROM (
            (SELECT * FROM {sql_likes(post)} likes {first})
            UNION ALL (SELECT * FROM {sql_replies(post)} replies {first})
            UNION ALL (SELECT * FROM {sql_reposts(post)} reposts {first})
        ) acts GROUP BY account ORDER BY 2 {order} LIMIT {limit}
    )"""


def sql_likes(post: str) -> str:
    return f"(SELECT account_id AS account, since AS at FROM posts_like WHERE post_id = {post})"


def sql_replies(post: str) -> str:
    return _sql_posts(f"reply_to_id = {post}")


def sql_reposts(post: str) -> str:
    return _sql_posts(f"repost_of_id = {post}")


def _sql_posts(condition: str) -> str:
    return f"""(
        SELECT author_id AS account, id AS at FROM posts_post
        WHERE {condition} AND deleted_at IS NULL
    )"""
