"""Adding and removing follows together with their counts and graph versions.

Callers hold the lock of every account involved.
"""

from collections.abc import Sequence

from core.sql import Statement, int_array


def _recount(sign: str) -> str:
    """Return the statement that counts the follows in `changed`."""
    return f"""
        UPDATE accounts_account SET
            follower_count = follower_count {sign}
                CASE id WHEN $followee THEN (SELECT count(*) FROM changed) ELSE 0 END,
            following_count = following_count {sign} (id <> $followee)::int,
            graph_version = CASE id WHEN $followee THEN graph_version ELSE (SELECT draw_ids(1)) END
        WHERE id = ANY(ARRAY(SELECT follower_id FROM changed) || $followee)
            AND EXISTS (SELECT FROM changed)
    """


_END_REQUESTS = (
    "DELETE FROM social_followrequest WHERE account_id = ANY($followers) AND target_id = $followee"
)
_ADD = Statement(
    f"""
    WITH requests AS ({_END_REQUESTS}), changed AS (
        INSERT INTO social_follow (follower_id, followee_id, since)
        SELECT follower, $followee, (SELECT draw_ids(cardinality($followers))) + place - 1
        FROM unnest($followers) WITH ORDINALITY AS new(follower, place)
        RETURNING follower_id
    ) {_recount("+")}
    """,
    followers="int[]",
    followee="int",
)
_REMOVE = Statement(
    f"""
    WITH requests AS ({_END_REQUESTS}), changed AS (
        DELETE FROM social_follow WHERE follower_id = ANY($followers) AND followee_id = $followee
        RETURNING follower_id
    ) {_recount("-")}
    """,
    followers="int[]",
    followee="int",
)


def add(*, followers: Sequence[int], followee: int) -> None:
    """Start these follows, in place of any requests for them."""
    _ADD.run(followers=int_array(followers), followee=followee)


def remove(*, follower: int, followee: int) -> None:
    """End the follow or the request for it, if there is one."""
    _REMOVE.run(followers=int_array([follower]), followee=followee)
