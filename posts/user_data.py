"""This app's part of erasure and of both exports."""

from collections.abc import Collection, Mapping
from datetime import datetime
from functools import partial
from typing import Literal

from msgspec import field, structs

from accounts import erasure, personal_data, site_export
from accounts import queries as accounts
from accounts.models import Account
from accounts.personal_data import Batches, Dated, Field, in_batches, with_created_at
from accounts.site_export import Column, Table
from core.db.sql import Statement
from core.validation import Data
from posts import actions, engagement, hydration, items
from posts.media import cleanup
from posts.media.addresses import base_url
from posts.models import Hide, IdempotencyKey, Like, MediaFile, Post, Reaction, Save, Upload
from posts.queries import ON_TIMELINE
from posts.word_search import fill_words

_EXCEPT = Column(
    "except",
    "(SELECT array_agg(name ORDER BY id) FROM names WHERE id = ANY(t.excluded))",
    "text[]",
    {"excluded": '(SELECT array_agg(id ORDER BY id) FROM names WHERE name = ANY(r."except"))'},
)
_COUNT_FOR_AUTHORS = Statement(
    f"""
    UPDATE accounts_account SET post_count = counted.count
    FROM (SELECT author_id, count(*) FROM posts_post WHERE {ON_TIMELINE} GROUP BY 1) counted
    WHERE id = author_id
    """
)
_COUNT_FOR_POSTS = Statement(
    """
    INSERT INTO posts_counter (post_id, shard, likes, replies, reposts)
    SELECT post, 0, sum(likes), sum(replies), sum(reposts) FROM (
        SELECT post_id, count(*), 0, 0 FROM posts_like GROUP BY 1
        UNION ALL
        SELECT coalesce(reply_to_id, repost_of_id), 0, count(reply_to_id), count(repost_of_id)
        FROM posts_post WHERE deleted_at IS NULL GROUP BY 1
    ) parts (post, likes, replies, reposts) WHERE post IS NOT NULL GROUP BY 1 ORDER BY 1
    """
)
_EXAMPLE = items.BODY_EXAMPLE | {"except": [], "external_id": "42", "taken_down_at": None}


class ExportedPost(Dated):
    id: str
    content: str
    media: list[items.Attachment]
    audience: Literal["public", "followers"]
    reply_to: str | None
    repost_of: str | None
    data: Data
    external_id: str | None
    taken_down_at: datetime | None
    excluded: list[str] = field(name="except")


class ExportedReaction(Dated):
    post_id: str


def _delete_posts(account: int, *, replies: bool) -> int:
    live = Post.objects.filter(author_id=account, deleted_at=None, reply_to__isnull=not replies)
    accounts.lock(account)
    batch = list(live.values_list("id", flat=True)[: erasure.BATCH_SIZE])
    hydration.drop_bodies(batch)
    return actions.tombstone(batch)


def _posts(me: Account, *, replies: bool) -> Batches:
    posts = Post.objects.filter(author=me, deleted_at=None, reply_to__isnull=not replies)
    columns = ("id", "repost_of", "excluded", "external_id", "taken_down_at")
    for batch in in_batches(posts.values(*columns), "id"):
        bodies = hydration.load_bodies(base_url(), [row["id"] for row in batch])
        excluded = {account for row in batch for account in row["excluded"] or ()}
        not_erased = Account.objects.filter(id__in=excluded, erased_at=None)
        handles = dict(not_erased.values_list("id", "handle"))
        yield [
            {
                **structs.asdict(bodies[row["id"]]),
                "repost_of": row["repost_of"] and str(row["repost_of"]),
                "except": [handles[one] for one in row["excluded"] or () if one in handles],
                "external_id": row["external_id"],
                "taken_down_at": row["taken_down_at"],
            }
            for row in batch
        ]


def _reactions(model: type[Reaction]) -> Field:
    def read(account: Account) -> Batches:
        rows = model._default_manager.filter(account=account).values("since", "post")
        return with_created_at(rows, lambda row: {"post_id": str(row["post"])})

    return Field(list[ExportedReaction], read)


def _derive(columns: Mapping[str, Collection[str]]) -> None:
    fill_words()
    _COUNT_FOR_AUTHORS.run()
    _COUNT_FOR_POSTS.run()
    # An earlier release kept erased posts' external ids, and files at keys that can be guessed.
    actions.hash_external_ids(erasure.finished())
    if "secret" not in columns["media_files"]:
        cleanup.review_all()


erasure.first_steps.append(cleanup.review_account)
erasure.batch_steps += [
    lambda account: engagement.remove_likes_by(account, at_most=erasure.BATCH_SIZE),
    partial(_delete_posts, replies=True),
    partial(_delete_posts, replies=False),
    lambda account: actions.hash_external_ids([account], at_most=erasure.BATCH_SIZE),
]
for model in (Save, Hide, IdempotencyKey):
    erasure.delete_rows(model, "account")
erasure.last_steps.append(
    lambda account: hydration.drop_author(Account.objects.get(id=account).version)
)

personal_data.fields.update(
    posts=Field(list[ExportedPost], partial(_posts, replies=False), [_EXAMPLE]),
    replies=Field(list[ExportedPost], partial(_posts, replies=True)),
    likes=_reactions(Like),
    saves=_reactions(Save),
    hidden=_reactions(Hide),
)

site_export.TABLES += [
    Table(
        "posts",
        Post,
        special=(_EXCEPT,),
        derived=("words",),
        added_later=("answered", "external_id_hash"),
    ),
    Table("likes", Like),
    Table("saves", Save),
    Table("hidden", Hide),
    Table("idempotency_keys", IdempotencyKey),
    Table("uploads", Upload, added_later=("secret", "sent_by_id")),
    Table("media_files", MediaFile, added_later=("secret", "size", "upload_id", "digest")),
]
site_export.after_import.append(_derive)
