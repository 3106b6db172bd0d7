"""Choosing an account's suggestions from the follows around it.

A candidate's score is the sum of three estimates of the chance that the viewer would follow it:
the share of similar accounts that follow it, the share of the viewer's follows that do, and, for a
follower, the share of its followers that the viewer follows. So there is no weight to tune.
"""

from typing import NamedTuple

from core.db.sql import PreparedStatement
from discovery.suggestions.popular import IS_IN_USE, MAX_KEPT, POPULARITY
from discovery.suggestions.rules import MAY_BE_SUGGESTED, Reason, is_source
from social.relations import follows

MAX_CANDIDATES = 150
SIMILAR_ACCOUNTS = 50
MAX_NEIGHBOURS = 200
"""How many of the viewer's latest follows are used, and of its latest followers."""
MAX_EDGES = 15_000
"""The most follows that each step reads, shared equally among the accounts that it starts from."""
MAX_OVERLAP_EDGES = 5_000
"""The same, for the step that finds similar accounts. More does not improve the suggestions."""


class Candidate(NamedTuple):
    account: int
    reason: Reason
    source: int | None
    """An account whose follow is the reason. Each read checks that it may still be used."""


def _account(id_: str, alias: str) -> str:
    return f"LATERAL (SELECT * FROM accounts_account WHERE id = {id_} OFFSET 0) {alias}"


def _share_of_edges(accounts: str, edges: int = MAX_EDGES) -> str:
    return f"(SELECT {edges} / greatest(count(*), 10) FROM {accounts})"


def _votes(sources: str, *, is_friend: bool) -> str:
    return f"""
        SELECT followee_id, sum(share), {is_friend}, max(id) FROM {sources}, LATERAL (
            SELECT followee_id FROM social_follow WHERE follower_id = {sources}.id
            LIMIT {_share_of_edges(sources)}
        ) edges GROUP BY followee_id
    """


_FROM_FOLLOWS = PreparedStatement(
    f"""
    WITH friends AS (
        SELECT s.id, 1 / (count(*) OVER () + 1)::float AS share FROM (
            SELECT followee_id FROM social_follow WHERE follower_id = $viewer
            ORDER BY since DESC LIMIT {MAX_NEIGHBOURS}
        ) edge, {_account("followee_id", "s")} WHERE {is_source("s")}
    ), overlapping AS (
        SELECT follower_id, count(*) AS shared FROM friends, LATERAL (
            SELECT follower_id FROM social_follow WHERE followee_id = friends.id
            ORDER BY since DESC LIMIT {_share_of_edges("friends", MAX_OVERLAP_EDGES)}
        ) edges WHERE follower_id <> $viewer
        GROUP BY follower_id ORDER BY shared DESC, follower_id LIMIT {SIMILAR_ACCOUNTS * 6}
    ), alike AS (
        SELECT id, cosine / sum(cosine) OVER () AS share FROM (
            SELECT id, cosine FROM (
                SELECT s.*, shared / sqrt(s.following_count) AS cosine
                FROM overlapping, {_account("follower_id", "s")} WHERE s.following_count > shared
                ORDER BY cosine DESC, id OFFSET 0
            ) s WHERE {is_source("s")} LIMIT {SIMILAR_ACCOUNTS}
        ) nearest
    ), followers AS (
        SELECT follower_id AS id, {follows("$viewer", "edge.follower_id")} AS is_followed FROM (
            SELECT follower_id FROM social_follow WHERE followee_id = $viewer
            ORDER BY since DESC LIMIT {MAX_NEIGHBOURS}
        ) edge
    ), votes(candidate, share, is_friend, source) AS (
        {_votes("friends", is_friend=True)} UNION ALL {_votes("alike", is_friend=False)}
        UNION ALL SELECT id, count(*) FILTER (WHERE is_followed) OVER ()
            / (count(*) OVER () + 1)::float, NULL, id FROM followers
    )
    SELECT candidate, CASE
        WHEN follower IS NOT NULL THEN '{Reason.FOLLOWS_YOU}'
        WHEN friend IS NOT NULL THEN '{Reason.FRIENDS_OF_FRIENDS}' ELSE '{Reason.SIMILAR}'
    END, coalesce(follower, friend, other) FROM (
        SELECT candidate, sum(share) AS score,
            max(source) FILTER (WHERE is_friend IS NULL) AS follower,
            max(source) FILTER (WHERE is_friend) AS friend, max(source) AS other
        FROM votes GROUP BY candidate ORDER BY score DESC, candidate LIMIT {MAX_CANDIDATES * 40}
    ) scored, {_account("candidate", "a")} WHERE {MAY_BE_SUGGESTED}
    ORDER BY score DESC, candidate LIMIT {MAX_CANDIDATES}
    """,
    viewer="int",
    kind="text",
)
# The newest accounts are read too, so that a small site does not wait for a pass.
_POPULAR = PreparedStatement(
    f"""
    SELECT id FROM (
        SELECT a.* FROM (
            SELECT account_id FROM discovery_popularaccount
            UNION (SELECT id FROM accounts_account ORDER BY id DESC LIMIT {MAX_KEPT})
        ) known, {_account("account_id", "a")} WHERE {IS_IN_USE} ORDER BY {POPULARITY} OFFSET 0
    ) a WHERE {MAY_BE_SUGGESTED} LIMIT {MAX_CANDIDATES}
    """,
    viewer="int",
    kind="text",
)


def choose(viewer: int, *, kind: str | None) -> list[Candidate]:
    """Return the best first. The most followed accounts fill the rest of the list."""
    chosen = {row[0]: Candidate(*row) for row in _FROM_FOLLOWS.rows(viewer=viewer, kind=kind)}
    if len(chosen) < MAX_CANDIDATES:
        for (account,) in _POPULAR.rows(viewer=viewer, kind=kind):
            chosen.setdefault(account, Candidate(account, Reason.POPULAR, None))
    return list(chosen.values())[:MAX_CANDIDATES]
