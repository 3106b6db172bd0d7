"""Likes, saves and hidden posts: what an account does to a post without publishing anything."""

from collections.abc import Callable
from functools import partial

from django.db import transaction

from accounts import queries as accounts
from accounts.models import Account
from core import events
from core.db.sql import PreparedStatement, Statement, pipelined_transaction
from core.rate_limits import QUOTA_TYPES, Limit, Quota, count_sql, spend
from posts import counters, queries
from posts.models import Hide, Like, PostEvent, Reaction, Save
from posts.visibility import hidden_reason, post_rows

REACTION_LIMIT = Limit(
    "REACTIONS", "changes to likes, saves and hidden posts", "FEEDSITE_ACTIONS_PER_MINUTE"
)

_LIKE_EVENT = events.record_sql(
    "FROM visible, added",
    type=f"'{PostEvent.LIKE_CREATED}'",
    actor="$viewer",
    post="subject",
    concerned="ARRAY[author]",
)
_COUNT_LIKE = counters.add_sql("post_id", source="FROM added", likes="1")


def _insert_if_visible(model: type[Reaction], post: str, *, plain: bool) -> PreparedStatement:
    """It is the whole write, so it needs no transaction. It gives no row for a hidden post."""
    effects = f", logged AS ({_LIKE_EVENT}), counted AS ({_COUNT_LIKE})" if model is Like else ""
    return PreparedStatement(
        f"""
        WITH visible AS (
            SELECT coalesce(o.id, p.id) AS subject, coalesce(o.author_id, p.author_id) AS author
            FROM {post_rows("$post")}
            WHERE {"p.is_plain" if plain else "true"} AND {hidden_reason(plain=plain)} IS NULL
        ), quota AS (
            {count_sql("$viewer", source="FROM visible")}
        ), added AS (
            INSERT INTO {model._meta.db_table} (account_id, post_id, since)
            SELECT $viewer, {post}, draw_ids(1) FROM visible WHERE (TABLE quota) IS NULL
            ON CONFLICT DO NOTHING RETURNING post_id
        ) {effects}
        SELECT (TABLE quota) FROM visible
        """,
        viewer="int",
        post="bigint",
        **QUOTA_TYPES,
    )


class ReactionKind:
    """One kind of reaction. Adding and removing are idempotent, also when concurrent."""

    def __init__(self, model: type[Reaction], *, goes_to_original: bool = True) -> None:
        self.after_change: list[Callable[[int], object]] = []
        """Each is called with the account's id when a change has committed."""
        self._is_counted = model is Like
        self._goes_to_original = goes_to_original
        table = model._meta.db_table
        post = "subject" if goes_to_original else "$post"
        # The first is quicker, and finds only a plain post.
        self._inserts = [_insert_if_visible(model, post, plain=plain) for plain in (True, False)]
        self._delete = PreparedStatement(
            f"DELETE FROM {table} WHERE account_id = $account AND post_id = $post RETURNING true",
            account="int",
            post="bigint",
        )

    def add(self, account: Account, post: int) -> None:
        if self._is_counted:
            accounts.check_is_person(account, "like")
        quota = Quota.of(REACTION_LIMIT)
        for statement in self._inserts:
            for (wait,) in statement.rows(viewer=account.id, post=post, **quota._asdict()):
                quota.check(wait)
                self._announce(account)
                return
        raise queries.not_found()

    @pipelined_transaction()
    def remove(self, account: Account, post: int) -> None:
        """Remove the reaction, whether or not the account may still see the post."""
        spend(account.id, REACTION_LIMIT)
        post = queries.subject_of(post) if self._goes_to_original else post
        if self._delete.value(account=account.id, post=post) and self._is_counted:
            events.record(PostEvent.LIKE_DELETED, actor=account.id, post=post)
            counters.add(post, likes=-1)
        self._announce(account)

    def _announce(self, account: Account) -> None:
        for listener in self.after_change:
            transaction.on_commit(partial(listener, account.id))


LIKES = ReactionKind(Like)
SAVES = ReactionKind(Save)
HIDDEN = ReactionKind(Hide, goes_to_original=False)

_REMOVE_LIKES = Statement(
    """
    DELETE FROM posts_like WHERE account_id = $account AND post_id = ANY(ARRAY(
        SELECT post_id FROM posts_like WHERE account_id = $account LIMIT $count
    )) RETURNING post_id
    """,
    account="int",
    count="int",
)


def remove_likes_by(account: int, *, at_most: int) -> int:
    removed = sorted(_REMOVE_LIKES.rows(account=account, count=at_most))
    for (post,) in removed:
        counters.add(post, likes=-1)
    return len(removed)
