"""Adding and removing follows together with their counts and graph versions.

Callers hold the lock of every account involved.
"""

from collections.abc import Sequence

from core.db.sql import Statement, int_array

_PAIRS = "(SELECT unnest($followers), $followee)"


def update_counts_sql(deltas: str) -> str:
    """Return SQL that adds a FROM item's `following` and `followers` to each `account`'s counts."""
    return f"""
        WITH deltas AS (SELECT * FROM {deltas})
        UPDATE accounts_account SET
            following_count = following_count + following,
            follower_count = follower_count + followers,
            graph_version = CASE following WHEN 0 THEN graph_version ELSE (SELECT draw_ids(1)) END
        FROM deltas WHERE id = account AND id = ANY(ARRAY(SELECT account FROM deltas))
    """


def deltas_of(follows: str, *, by: int) -> str:
    """Return the input of `update_counts_sql`, for follows added (+1) or removed (-1)."""
    return f"""(
        SELECT account, sum(following) AS following, sum(followers) AS followers
        FROM {follows}, LATERAL (VALUES (follower_id, {by}, 0), (followee_id, 0, {by}))
            AS ends(account, following, followers)
        GROUP BY account
    ) summed"""


def _change(pairs: str, follows: str, *, by: int) -> str:
    """Return SQL that changes follows, updates their counts, and deletes the pairs' requests."""
    return f"""
        WITH requests AS (
            DELETE FROM social_followrequest WHERE (account_id, target_id) IN {pairs} RETURNING true
        ), changed AS (
            {follows} RETURNING follower_id, followee_id
        ), counted AS ({update_counts_sql(deltas_of("changed", by=by))})
        SELECT EXISTS (SELECT FROM changed), EXISTS (SELECT FROM requests)
    """


def remove_sql(pairs: str) -> str:
    """Return SQL that ends the follows and requests of a subquery's (follower, followee) pairs."""
    follows = f"DELETE FROM social_follow WHERE (follower_id, followee_id) IN {pairs}"
    return _change(pairs, follows, by=-1)


_INSERT = """
    INSERT INTO social_follow (follower_id, followee_id, since)
    SELECT follower, $followee, (SELECT draw_ids(cardinality($followers))) + ordinal - 1
    FROM unnest($followers) WITH ORDINALITY AS new(follower, ordinal)
"""
_ADD = Statement(_change(_PAIRS, _INSERT, by=+1), followers="int[]", followee="int")
_REMOVE = Statement(remove_sql("(VALUES ($follower, $followee))"), follower="int", followee="int")


def add(*, followers: Sequence[int], followee: int) -> None:
    """Start these follows, in place of any requests for them."""
    _ADD.run(followers=int_array(followers), followee=followee)


def remove(*, follower: int, followee: int) -> tuple[bool, bool]:
    """End the follow or the request for it. Return whether each of the two existed."""
    [(followed, requested)] = _REMOVE.rows(follower=follower, followee=followee)
    return followed, requested
