"""Turning visible posts into the items of a page, from cached bodies and authors."""

from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from functools import partial
from itertools import islice
from typing import Literal

from msgspec import UNSET, Raw, Struct, convert
from msgspec.json import decode
from msgspec.structs import replace

from core import ids
from core.db.sql import PreparedStatement, Row, int_array
from core.metrics import HitRate
from core.redis.cache import TwoLevelCache
from posts import tags
from posts.items import Aggregate, Attachment, Author, Item, PostCounts, ViewerState
from posts.media.addresses import base_url, with_url
from posts.visible_posts import VisiblePost

LIFETIME = timedelta(days=1)
AGGREGATE_ACCOUNTS = 3
CONTENT_IN_PROCESS, CONTENT_IN_REDIS = HitRate("content_process"), HitRate("content_redis")
AUTHORS_IN_PROCESS, AUTHORS_IN_REDIS = HitRate("authors_process"), HitRate("authors_redis")

Key = tuple[int, int]
"""The id of a post or an account, and its version. No two of either have the same version."""


class Body(Struct, array_like=True, gc=False):
    """The part of an item that changes only with the post's version."""

    id: str
    content: str
    created_at: str
    media: list[Attachment]
    audience: Literal["public", "followers"]
    reply_to: str | None
    data: Raw
    type: str
    tags: list[str]
    aggregate_key: str | None
    external_id: str | None
    edited_at: str | None
    in_reply_to: str | None
    quote_id: str | None


_BODIES = PreparedStatement(
    """
    SELECT id, content, coalesce(media, '[]')::text, audience, reply_to_id, data, type, tags,
        aggregate_key, external_id, edited_at, coalesce(in_reply_to_id, reply_to_id), quote_of_id
    FROM posts_post WHERE id = ANY($ids)
    """,
    ids="bigint[]",
)
_AUTHORS = PreparedStatement(
    "SELECT id, handle, name, avatar_url, data FROM accounts_account WHERE id = ANY($ids)",
    ids="int[]",
)


def _utc(time: datetime) -> str:
    return time.astimezone(UTC).isoformat(timespec="milliseconds")[:-6] + "Z"


def _body(row: Row, media_base: str) -> Body:
    post, content, media, audience, reply_to, data, type_, given_tags = row[:8]
    aggregate_key, external_id, edited_at, in_reply_to, quote_of = row[8:]
    return Body(
        id=str(post),
        content=content,
        created_at=_utc(ids.time_of(post)),
        media=convert([with_url(file, media_base) for file in decode(media)], list[Attachment]),
        audience=audience,
        reply_to=reply_to and str(reply_to),
        data=Raw(data.encode()),
        type=type_,
        tags=tags.of_post(content, given_tags),
        aggregate_key=aggregate_key,
        external_id=external_id,
        edited_at=edited_at and _utc(edited_at),
        in_reply_to=in_reply_to and str(in_reply_to),
        quote_id=quote_of and str(quote_of),
    )


def load_bodies(media_base: str, post_ids: list[int]) -> dict[int, Body]:
    return {row[0]: _body(row, media_base) for row in _BODIES.rows(ids=int_array(post_ids))}


def _load_versions(keys: list[Key]) -> dict[Key, Body]:
    bodies = load_bodies("", [post for post, _ in keys])
    return {key: bodies[key[0]] for key in keys}


def _load_authors(keys: list[Key], *, with_data: bool) -> dict[Key, Author]:
    rows = _AUTHORS.rows(ids=int_array([account for account, _ in keys]))
    found = {
        account: Author(handle, name, avatar, Raw(data.encode()) if with_data else UNSET)
        for account, handle, name, avatar, data in rows
    }
    return {key: found[key[0]] for key in keys}


def _author_cache(name: str, *, with_data: bool) -> TwoLevelCache[Key, Author]:
    return TwoLevelCache(
        Author,
        name=lambda key: f"{name}:{key[1]}",
        load=partial(_load_authors, with_data=with_data),
        lifetime=LIFETIME,
        local_bytes=32 * 2**20,
        in_process=AUTHORS_IN_PROCESS,
        in_redis=AUTHORS_IN_REDIS,
    )


# No key or value depends on a setting, so any process can purge what another has cached.
_bodies = TwoLevelCache[Key, Body](
    Body,
    name=lambda key: f"body:{key[1]}",
    load=_load_versions,
    lifetime=LIFETIME,
    local_bytes=64 * 2**20,
    in_process=CONTENT_IN_PROCESS,
    in_redis=CONTENT_IN_REDIS,
)
_authors = _author_cache("author", with_data=False)
_authors_with_data = _author_cache("author_data", with_data=True)


def drop_bodies(versions: Sequence[int]) -> None:
    _bodies.drop([(0, version) for version in versions])


def drop_author(version: int) -> None:
    for cache in (_authors, _authors_with_data):
        cache.drop([(0, version)])


def authors(keys: list[Key], *, with_data: bool) -> list[Author]:
    return (_authors_with_data if with_data else _authors).get_many(keys)


def hydrate(page: Sequence[VisiblePost], *, author_data: bool = False) -> list[Item]:
    """Make every item at once, the originals and quoted posts too, and then nest them."""
    quoting = [(index, post.quote) for index, post in enumerate(page) if post.quote]
    reposts = [(index, post) for index, post in enumerate(page) if post.original]
    aggregates = [
        (index, first_distinct(*post.aggregate, count=AGGREGATE_ACCOUNTS), len(post.aggregate[0]))
        for index, post in enumerate(page)
        if post.aggregate
    ]
    posts = [*page, *(_original(post) for _, post in reposts)]
    posts += [VisiblePost(*quote) for _, quote in quoting]
    author_keys = [(post.author, post.author_version) for post in posts]
    author_keys += [key for _, keys, _ in aggregates for key in keys]
    bodies = _bodies.get_many([(post.id, post.version) for post in posts])
    found = authors(author_keys, with_data=author_data)

    items = list(map(_item, bodies, found, posts))
    nested, further_authors = iter(items[len(page) :]), iter(found[len(posts) :])
    for index, _ in reposts:
        item = items[index]
        item.repost_of, item.excluded = next(nested), UNSET
        item.to, item.mentions = [item.author.id], ()
    for index, _ in quoting:
        (items[index].repost_of or items[index]).quote = next(nested)
    for index, keys, count in aggregates:
        items[index].aggregate = Aggregate(count, list(islice(further_authors, len(keys))))
    return items[: len(page)]


def _original(repost: VisiblePost) -> VisiblePost:
    return replace(
        repost,
        id=repost.original,
        version=repost.original_version,
        author=repost.original_author,
        author_version=repost.original_author_version,
    )


def first_distinct(accounts: list[int], versions: list[int], *, count: int) -> list[Key]:
    return list(dict.fromkeys(zip(accounts, versions, strict=True)))[:count]


def _with_whole_url(file: Attachment) -> Attachment:
    """A cached body holds only the path of an uploaded file."""
    if not file.url.startswith("/"):
        return file
    base = base_url()
    return replace(
        file, url=base + file.url, preview_url=file.preview_url and base + file.preview_url
    )


def _item(body: Body, author: Author, post: VisiblePost) -> Item:
    return Item(
        body.id,
        body.content,
        body.created_at,
        author,
        body.media and list(map(_with_whole_url, body.media)),
        body.audience,
        body.reply_to,
        None,
        body.data,
        PostCounts(post.likes, post.replies, post.reposts, post.quotes),
        ViewerState(post.liked, post.saved, post.reposted),
        body.type,
        post.to if post.to is not None else [] if body.reply_to else [author.id],
        post.mentions or (),
        body.tags,
        body.aggregate_key,
        body.external_id,
        body.edited_at,
        body.in_reply_to,
        body.quote_id,
        None,
        None,
        post.excluded or UNSET,
    )
