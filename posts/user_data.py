"""This app's part of erasure and of both exports."""

from collections.abc import Collection, Mapping
from functools import partial
from typing import Literal

from msgspec import field, structs

from accounts import erasure, personal_data, site_export
from accounts import queries as accounts
from accounts.models import Account
from accounts.personal_data import Batches, Dated, Field, in_batches, with_created_at
from accounts.site_export import Column, Table
from core.db.sql import Statement
from core.validation import Data, Time
from posts import deleting, engagement, hydration, items, timelines
from posts.media import cleanup
from posts.media.addresses import base_url
from posts.models import (
    Hide,
    IdempotencyKey,
    Like,
    MediaFile,
    Post,
    PostVersion,
    Reaction,
    Save,
    TimelineEntry,
    Upload,
)
from posts.timelines import ON_TIMELINE, TIMELINE_IDS
from posts.word_search import fill_words

_COUNT_FOR_TIMELINES = Statement(
    f"""
    UPDATE accounts_account SET post_count = counted.count FROM (
        SELECT unnest({TIMELINE_IDS}) AS timeline, count(*) FROM posts_post
        WHERE {ON_TIMELINE} GROUP BY 1
    ) counted WHERE id = timeline
    """
)
_COUNT_FOR_POSTS = Statement(
    """
    INSERT INTO posts_counter (post_id, shard, likes, replies, reposts, quotes)
    SELECT post, 0, sum(likes), sum(replies), sum(reposts), sum(quotes) FROM (
        SELECT post_id, count(*), 0, 0, 0 FROM posts_like GROUP BY 1
        UNION ALL
        SELECT coalesce(reply_to_id, repost_of_id), 0, count(reply_to_id), count(repost_of_id), 0
        FROM posts_post WHERE deleted_at IS NULL GROUP BY 1
        UNION ALL
        SELECT quote_of_id, 0, 0, 0, count(*) FROM posts_post WHERE deleted_at IS NULL GROUP BY 1
    ) parts (post, likes, replies, reposts, quotes) WHERE post IS NOT NULL GROUP BY 1 ORDER BY 1
    """
)
_EXAMPLE = items.BODY_EXAMPLE | {"except": [], "taken_down_at": None}


class ExportedPost(Dated):
    id: str
    content: str
    media: list[items.Attachment]
    audience: Literal["public", "followers"]
    reply_to: str | None
    repost_of: str | None
    data: Data
    type: str
    to: list[str]
    mentions: list[str]
    tags: list[str]
    aggregate_key: str | None
    external_id: str | None
    edited_at: Time | None
    in_reply_to: str | None
    quote_id: str | None
    taken_down_at: Time | None
    excluded: list[str] = field(name="except")


class ExportedReaction(Dated):
    post_id: str


def _delete_posts(account: int, *, replies: bool) -> int:
    live = Post.objects.filter(author_id=account, deleted_at=None, reply_to__isnull=not replies)
    if batch := dict(live.values_list("id", "timelines")[: erasure.BATCH_SIZE]):
        accounts.lock(account, *(timeline for to in batch.values() for timeline in to or ()))
        hydration.drop_bodies(deleting.tombstone(list(batch)))
        for step in deleting.after_erasure:
            step(list(batch))
    return len(batch)


def _clear_timeline(group: int) -> int:
    """Take others' posts off an erased group's timeline. They are their authors', so they stay."""
    entries = TimelineEntry.objects.filter(timeline=group).values_list("post", "author")
    if batch := dict(entries[: erasure.BATCH_SIZE]):
        accounts.lock(group, *batch.values())
        for post in Post.objects.filter(id__in=batch, timelines__contains=[group]):
            deleting.take_off(post, group=group)
    return len(batch)


def _handles(listed: list[int] | None, known: Mapping[int, str]) -> list[str]:
    return [known[account] for account in listed or () if account in known]


def _posts(me: Account, *, replies: bool) -> Batches:
    posts = Post.objects.filter(author=me, deleted_at=None, reply_to__isnull=not replies)
    lists = ("excluded", "mentions", "timelines")
    for batch in in_batches(posts.values("id", "repost_of", "taken_down_at", *lists), "id"):
        bodies = hydration.load_bodies(base_url(), [row["id"] for row in batch])
        named = {account for row in batch for column in lists for account in row[column] or ()}
        not_erased = Account.objects.filter(id__in=named, erased_at=None)
        handles = dict(not_erased.values_list("id", "handle"))
        own = [] if replies else [me.handle]
        yield [
            {
                **structs.asdict(bodies[row["id"]]),
                "repost_of": row["repost_of"] and str(row["repost_of"]),
                "to": own if row["timelines"] is None else _handles(row["timelines"], handles),
                "mentions": _handles(row["mentions"], handles),
                "except": _handles(row["excluded"], handles),
                "taken_down_at": row["taken_down_at"],
            }
            for row in batch
        ]


def _account_list(key: str, column: str) -> Column:
    """Return a column that lists accounts, in their order. An empty list is not null."""

    def mapped(array: str, source: str, target: str) -> str:
        return f"""CASE WHEN {array} IS NOT NULL THEN ARRAY(
            SELECT {target} FROM names WHERE {source} = ANY({array})
            ORDER BY array_position({array}, {source})
        ) END"""

    stored = mapped(f'r."{key}"', "name", "id")
    return Column(key, mapped(f"t.{column}", "id", "name"), "text[]", {column: stored})


def _reactions(model: type[Reaction]) -> Field:
    def read(account: Account) -> Batches:
        rows = model._default_manager.filter(account=account).values("since", "post")
        return with_created_at(rows, lambda row: {"post_id": str(row["post"])})

    return Field(list[ExportedReaction], read)


def _derive(columns: Mapping[str, Collection[str]]) -> None:
    fill_words(where="content <> '' OR tags IS NOT NULL", given_tags="tags")
    timelines.add_entries(None)
    _COUNT_FOR_TIMELINES.run()
    _COUNT_FOR_POSTS.run()
    # An earlier release kept erased posts' external ids, and files at keys that can be guessed.
    deleting.hash_external_ids(erasure.finished())
    if "secret" not in columns["media_files"]:
        cleanup.review_all()


erasure.first_steps.append(cleanup.review_account)
erasure.batch_steps += [
    lambda account: engagement.remove_likes_by(account, at_most=erasure.BATCH_SIZE),
    partial(_delete_posts, replies=True),
    partial(_delete_posts, replies=False),
    _clear_timeline,
    lambda account: deleting.hash_external_ids([account], at_most=erasure.BATCH_SIZE),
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

_MENTIONS = _account_list("mentions", "mentions")
site_export.TABLES += [
    Table(
        "posts",
        Post,
        special=(_account_list("except", "excluded"), _account_list("to", "timelines"), _MENTIONS),
        derived=("words",),
        added_later=(
            *("answered", "external_id_hash", "in_reply_to", "quote_of", "to", "under_group_post"),
            *("is_plain", "type", "aggregate_key", "mentions", "tags", "version", "edited_at"),
        ),
    ),
    Table("post_versions", PostVersion, special=(_MENTIONS,), is_optional=True),
    Table("likes", Like),
    Table("saves", Save),
    Table("hidden", Hide),
    Table("idempotency_keys", IdempotencyKey),
    Table("uploads", Upload, added_later=("secret", "sent_by_id")),
    Table(
        "media_files",
        MediaFile,
        added_later=(
            *("secret", "size", "upload_id", "digest"),
            *("placeholder", "preview_at", "preview_failures"),
        ),
    ),
]
site_export.after_import.append(_derive)
