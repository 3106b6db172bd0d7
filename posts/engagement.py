"""Likes, saves and hidden posts: what an account does to a post without publishing anything."""

from django.db import transaction

from accounts.models import Account
from core import events
from core.db.sql import PreparedStatement, Statement
from core.rate_limits import Limit, spend
from posts import counters, queries
from posts.models import Hide, Like, PostEvent, Reaction, Save

REACTION_LIMIT = Limit(
    "REACTIONS", "changes to likes, saves and hidden posts", "FEEDSITE_ACTIONS_PER_MINUTE"
)


class ReactionKind:
    """One kind of reaction. Adding and removing are idempotent, also when concurrent."""

    def __init__(self, model: type[Reaction], *, goes_to_original: bool = True) -> None:
        self._is_counted = model is Like
        self._goes_to_original = goes_to_original
        table = model._meta.db_table
        self._insert = PreparedStatement(
            f"""
            INSERT INTO {table} (account_id, post_id, since) VALUES ($account, $post, draw_ids(1))
            ON CONFLICT DO NOTHING RETURNING true
            """,
            account="int",
            post="bigint",
        )
        self._delete = PreparedStatement(
            f"DELETE FROM {table} WHERE account_id = $account AND post_id = $post RETURNING true",
            account="int",
            post="bigint",
        )

    @transaction.atomic
    def add(self, account: Account, post: int) -> None:
        spend(account.id, REACTION_LIMIT)
        visible = queries.one_visible(post, viewer=account.id)
        post = visible.subject if self._goes_to_original else post
        if self._insert.value(account=account.id, post=post) and self._is_counted:
            author = visible.subject_author
            events.record(PostEvent.LIKE_CREATED, actor=account.id, post=post, concerned=[author])
            counters.add(post, likes=+1)

    @transaction.atomic
    def remove(self, account: Account, post: int) -> None:
        """Remove the reaction, whether or not the account may still see the post."""
        spend(account.id, REACTION_LIMIT)
        post = queries.subject_of(post) if self._goes_to_original else post
        if self._delete.value(account=account.id, post=post) and self._is_counted:
            events.record(PostEvent.LIKE_DELETED, actor=account.id, post=post)
            counters.add(post, likes=-1)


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
