"""Deleting posts, and taking a post off a group's timeline."""

from collections.abc import Callable, Sequence

from django.db import transaction

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core import events
from core.db.sql import Statement, hashed, int_array
from core.errors import Forbidden, Invalid
from core.jobs import outbox
from core.rate_limits import Limit, spend
from posts import counters, queries, timelines, versions
from posts.media import cleanup
from posts.models import Post, PostEvent, PostVersion
from social import groups

DELETE_LIMIT = Limit("DELETES", "deletions", "FEEDSITE_ACTIONS_PER_MINUTE")

after_erasure: list[Callable[[Sequence[int]], None]] = []
"""Each is given the posts that an erasure has just deleted, because those have no events."""

_RETURNED = (
    *("id", "author_id", "reply_to_id", "repost_of_id", "quote_of_id", "timelines"),
    *("version", "edited_at"),
)
_TOMBSTONE = Statement(
    f"""
    UPDATE posts_post p SET deleted_at = now(), content = '', words = '', data = '{{}}',
        media = NULL, excluded = NULL, answered_id = NULL, timelines = NULL, mentions = NULL,
        tags = NULL, aggregate_key = NULL, quote_of_id = NULL
    FROM posts_post was WHERE p.id = ANY($posts) AND p.deleted_at IS NULL AND was.id = p.id
    RETURNING was.{", was.".join(_RETURNED)}, was.media IS NOT NULL OR was.edited_at IS NOT NULL
        OR EXISTS (SELECT FROM posts_post WHERE reply_to_id = p.id AND deleted_at IS NULL)
    """,
    posts="bigint[]",
)
_HASH = f"UPDATE posts_post SET external_id = NULL, external_id_hash = {hashed('external_id')}"
_HASH_BY_AUTHORS = Statement(
    f"""
    {_HASH} WHERE id = ANY(ARRAY(
        SELECT id FROM posts_post
        WHERE author_id = ANY($authors) AND external_id IS NOT NULL AND deleted_at IS NOT NULL
        LIMIT $count
    )) RETURNING true
    """,
    authors="int[]",
    count="int",
)
_HASH_ONE = Statement(f"{_HASH} WHERE external_id = $id AND deleted_at IS NOT NULL", id="text")


@transaction.atomic
def delete(post_id: int, *, by: int) -> None:
    """Replace a post with a tombstone. A repeat changes nothing."""
    columns = ("author", "reply_to__author", "repost_of", "timelines", "reply_to__timelines")
    found = Post.objects.filter(id=post_id).values_list(*columns).first()
    if found is None:
        raise queries.not_found()
    author, thread_author, original, to, thread_to = found
    if by not in (BACKEND, author, thread_author, *(thread_to or ())):
        queries.one_visible(post_id, viewer=by)
        raise Forbidden("not_author", "Only its author can delete a post.")
    accounts.lock(author, by, *(to or ()))  # A post never gains a timeline.
    for version in tombstone([post_id]):
        outbox.record(versions.DROP_COPIES, version)
        event = PostEvent.REPLY_DELETED if thread_author else PostEvent.POST_DELETED
        events.record(PostEvent.REPOST_DELETED if original else event, actor=by, post=post_id)
        if by != BACKEND:
            spend(by, DELETE_LIMIT)


def tombstone(post_ids: Sequence[int]) -> list[int]:
    """Delete posts, with their text and files. Return the versions of their cached bodies.

    Hold the locks of their authors and timelines.
    """
    rows = _TOMBSTONE.rows(posts=int_array(post_ids))
    posts = [Post(**dict(zip(_RETURNED, row[:-1], strict=True))) for row in rows]
    for post in posts:
        timelines.remove(post, timelines.ids_of(post))
    counters.count_in_targets(posts, change=-1)
    if edited := [post.id for post in posts if post.edited_at]:
        PostVersion.objects.filter(post__in=edited).delete()
    if to_review := [post for post, *_, may_have_files in rows if may_have_files]:
        cleanup.review_posts(to_review)
    return [post.version or post.id for post in posts]


@transaction.atomic
def remove_from_timeline(post_id: int, *, group: Account, by: int) -> None:
    """Take a post off a group's timeline. If it is not there, nothing changes."""
    post = Post.objects.filter(id=post_id).only("author", "timelines", "reply_to").first()
    groups.lock_as_admin(group, *([post.author_id] if post else []), by=by)
    if post is None:
        return
    if Post.objects.filter(id=post.reply_to_id or 0, timelines__contains=[group.id]).exists():
        detail = "A reply is on no timeline. Delete it, as the group: DELETE /v1/posts/{id}."
        raise Invalid("invalid_field", detail, field="post")
    post.refresh_from_db(fields=["timelines"])
    if group.id in (post.timelines or ()):
        take_off(post, group=group.id)
        events.record(PostEvent.POST_REMOVED, actor=group.id, post=post.id)


def take_off(post: Post, *, group: int) -> None:
    """Hold the locks of the group and of the post's author."""
    timelines.remove(post, [group])
    post.timelines = [timeline for timeline in post.timelines or () if timeline != group]
    post.save(update_fields=["timelines"])
    cleanup.review_posts([post.id])


def hash_external_ids(authors: Sequence[int], *, at_most: int | None = None) -> int:
    """Keep only a hash of deleted posts' external ids, for imports to check. Return how many."""
    return len(_HASH_BY_AUTHORS.rows(authors=int_array(authors), count=at_most))


def release_external_id(external_id: str) -> None:
    """If a deleted post has this external id, let a new post have it."""
    _HASH_ONE.run(id=external_id)
