"""Turning visible posts into the items of a page, from cached bodies and authors."""

from collections.abc import Sequence
from datetime import timedelta
from functools import partial
from typing import Literal

from msgspec import UNSET, Raw, Struct, convert
from msgspec.json import decode
from msgspec.structs import replace

from core import ids
from core.db.sql import PreparedStatement, int_array
from core.metrics import HitRate
from core.redis.cache import TwoLevelCache
from posts.items import Attachment, Author, Item, PostCounts, ViewerState
from posts.media.addresses import base_url, with_url
from posts.visible_posts import VisiblePost

LIFETIME = timedelta(days=1)
CONTENT_IN_PROCESS, CONTENT_IN_REDIS = HitRate("content_process"), HitRate("content_redis")
AUTHORS_IN_PROCESS, AUTHORS_IN_REDIS = HitRate("authors_process"), HitRate("authors_redis")


class Body(Struct, array_like=True, gc=False):
    """The part of an item that never changes."""

    id: str
    content: str
    created_at: str
    media: list[Attachment]
    audience: Literal["public", "followers"]
    reply_to: str | None
    data: Raw


_BODIES = PreparedStatement(
    """
    SELECT id, content, coalesce(media, '[]')::text, audience, reply_to_id, data
    FROM posts_post WHERE id = ANY($ids)
    """,
    ids="bigint[]",
)
_AUTHORS = PreparedStatement(
    "SELECT id, handle, name, avatar_url FROM accounts_account WHERE id = ANY($ids)", ids="int[]"
)


def load_bodies(media_base: str, post_ids: list[int]) -> dict[int, Body]:
    rows = _BODIES.rows(ids=int_array(post_ids))
    return {
        post: Body(
            id=str(post),
            content=content,
            created_at=ids.time_of(post).isoformat(timespec="milliseconds")[:-6] + "Z",
            media=convert([with_url(file, media_base) for file in decode(media)], list[Attachment]),
            audience=audience,
            reply_to=reply_to and str(reply_to),
            data=Raw(data.encode()),
        )
        for post, content, media, audience, reply_to, data in rows
    }


def _load_authors(keys: list[tuple[int, int]]) -> dict[tuple[int, int], Author]:
    rows = _AUTHORS.rows(ids=int_array([account for account, _ in keys]))
    authors = {account: Author(handle, name, avatar) for account, handle, name, avatar in rows}
    return {key: authors[key[0]] for key in keys}


# No key or value depends on a setting, so any process can purge what another has cached.
_bodies = TwoLevelCache(
    Body,
    name=lambda post: f"post:{post}",
    load=partial(load_bodies, ""),
    lifetime=LIFETIME,
    local_bytes=64 * 2**20,
    in_process=CONTENT_IN_PROCESS,
    in_redis=CONTENT_IN_REDIS,
)
_authors = TwoLevelCache(
    Author,
    name=lambda key: f"author:{key[1]}",
    load=_load_authors,
    lifetime=LIFETIME,
    local_bytes=32 * 2**20,
    in_process=AUTHORS_IN_PROCESS,
    in_redis=AUTHORS_IN_REDIS,
)


def drop_bodies(post_ids: Sequence[int]) -> None:
    _bodies.drop(post_ids)


def drop_author(version: int) -> None:
    """No two accounts have the same version, so the version alone is a profile's key in Redis."""
    _authors.drop([(0, version)])


def hydrate(visible_posts: Sequence[VisiblePost]) -> list[Item]:
    reposts = [post for post in visible_posts if post.original]
    post_ids = [post.id for post in visible_posts] + [post.original for post in reposts]
    author_keys = [(post.author, post.author_version) for post in visible_posts]
    author_keys += [(post.original_author, post.original_author_version) for post in reposts]
    bodies, authors = _bodies.get_many(post_ids), _authors.get_many(author_keys)
    items = list(map(_item, bodies, authors, [*visible_posts, *reposts]))
    page, originals = items[: len(visible_posts)], iter(items[len(visible_posts) :])
    for item, post in zip(page, visible_posts, strict=True):
        if post.original:
            item.repost_of, item.excluded = next(originals), UNSET
    return page


def _with_whole_url(file: Attachment) -> Attachment:
    """A cached body holds only the path of an uploaded file."""
    return replace(file, url=base_url() + file.url) if file.url.startswith("/") else file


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
        PostCounts(post.likes, post.replies, post.reposts),
        ViewerState(post.liked, post.saved, post.reposted),
        post.excluded or UNSET,
    )
