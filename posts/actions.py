"""Publishing, reposting and deleting."""

from collections.abc import Sequence

import msgspec
from django.db import IntegrityError, transaction

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core import events, ids
from core.db.sql import PreparedStatement, Statement, hashed, int_array
from core.errors import Conflict, Forbidden, Invalid, Problem
from core.jobs import outbox
from core.rate_limits import Limit, spend
from core.validation import check_data
from posts import counters, idempotency, queries, references, words
from posts.media import attaching, cleanup
from posts.models import Audience, Post, PostEvent
from posts.rules import Draft
from posts.visible_posts import VisiblePost

DROP_COPIES = outbox.JobKind("drop_copies")
DELIVER_POST = outbox.JobKind("deliver_post", optional=True, stall_seconds=15)
POST_LIMIT = Limit("POSTS", "posts and reposts", "FEEDSITE_POSTS_PER_MINUTE")
DELETE_LIMIT = Limit("DELETES", "deletions", "FEEDSITE_ACTIONS_PER_MINUTE")

_COLUMNS = {
    "id": "bigint",
    "author_id": "int",
    "reply_to_id": "bigint",
    "repost_of_id": "bigint",
    "answered_id": "int",
    "audience": "text",
    "excluded": "int[]",
    "external_id": "text",
    "content": "text",
    "words": "text",
    "media": "jsonb",
    "data": "text",
}
# With the ORM, this insert would take a fifth of the time of a publish.
_INSERT = PreparedStatement(
    f"INSERT INTO posts_post ({', '.join(_COLUMNS)}) VALUES (${', $'.join(_COLUMNS)})", **_COLUMNS
)
# The subqueries see the rows as they were before the update. The ORDER BY makes two batches lock
# their counters in the same order, which prevents deadlock.
_TOMBSTONE = Statement(
    """
    WITH deleted AS (
        UPDATE posts_post post SET deleted_at = now(),
            content = '', words = '', data = '{}', media = NULL, excluded = NULL, answered_id = NULL
        WHERE id = ANY($posts) AND deleted_at IS NULL
        RETURNING id, author_id, reply_to_id, repost_of_id,
            (SELECT media IS NOT NULL FROM posts_post was WHERE was.id = post.id)
            OR EXISTS (SELECT FROM posts_post WHERE reply_to_id = post.id AND deleted_at IS NULL)
    )
    SELECT * FROM deleted ORDER BY reply_to_id, repost_of_id
    """,
    posts="bigint[]",
)
_HASH_EXTERNAL_IDS = Statement(
    f"""
    UPDATE posts_post SET external_id = NULL, external_id_hash = {hashed("external_id")}
    WHERE id = ANY(ARRAY(
        SELECT id FROM posts_post
        WHERE author_id = ANY($authors) AND external_id IS NOT NULL AND deleted_at IS NOT NULL
        LIMIT $count
    )) RETURNING true
    """,
    authors="int[]",
    count="int",
)
_COUNT_POST = PreparedStatement(
    "UPDATE accounts_account SET post_count = post_count + $change WHERE id = $author",
    author="int",
    change="int",
)


def publish(author: Account, draft: Draft, *, idempotency_key: str | None = None) -> int:
    """Store a post with the job that will deliver it, and return its id."""
    try:
        files = attaching.prepare(author.id, draft.media_ids)
    except Problem:
        # A retry of a successful publish finds that its uploads are used or removed.
        if idempotency_key and (first := idempotency.find_post(author.id, idempotency_key, draft)):
            return first
        raise
    return _publish(author, draft, files, idempotency_key)


@transaction.atomic
def _publish(
    author: Account, draft: Draft, files: list[attaching.Prepared], idempotency_key: str | None
) -> int:
    author = accounts.check_may_write(accounts.lock(author.id)[author.id])
    if idempotency_key and (first := idempotency.find_post(author.id, idempotency_key, draft)):
        return first
    spend(author.id, POST_LIMIT)
    excluded = _excluded_ids(draft.excluded)
    thread, answered, thread_author = _thread_for(draft.reply_to, viewer=author.id)
    post = Post(
        author=author,
        content=draft.content,
        words=words.to_index(draft.content),
        audience=draft.audience,
        excluded=excluded,
        reply_to_id=thread,
        answered_id=answered,
        media=[file.attachment for file in files] or None,
        data=check_data(bytes(draft.data)),
        external_id=draft.external_id,
    )
    _store(post)
    event = PostEvent.REPLY_CREATED if thread else PostEvent.POST_CREATED
    concerned = [account for account in (answered, thread_author) if account]
    events.record(event, actor=author.id, post=post.id, concerned=concerned)
    attaching.attach(files, post.id)
    if idempotency_key:
        idempotency.remember(author.id, idempotency_key, draft, post.id)
    return post.id


@transaction.atomic
def repost(account: Account, post_id: int) -> int:
    """Repost a post, or its original, and return the repost's id. A repeat returns the same."""
    account = accounts.check_may_write(accounts.lock(account.id)[account.id])
    target = queries.one_visible(post_id, viewer=account.id)
    original, author = target.subject, target.subject_author
    if existing := _repost_by(account, original):
        return existing.id
    _first_post_of(target, viewer=account.id)
    public = Post.objects.filter(audience=Audience.PUBLIC, author__private=False)
    if not public.filter(id=original).exists():
        raise Forbidden("not_repostable", "Only public posts of public accounts can be reposted.")
    spend(account.id, POST_LIMIT)
    post = Post(
        author=account, repost_of_id=original, audience="public", content="", words="", data="{}"
    )
    _store(post)
    events.record(PostEvent.REPOST_CREATED, actor=account.id, post=post.id, concerned=[author])
    return post.id


@transaction.atomic
def undo_repost(account: Account, post_id: int) -> None:
    if existing := _repost_by(account, queries.subject_of(post_id)):
        delete(existing.id, by=account.id)


@transaction.atomic
def delete(post_id: int, *, by: int) -> None:
    """Replace a post with a tombstone. A repeat changes nothing."""
    columns = ("author", "reply_to__author", "repost_of")
    found = Post.objects.filter(id=post_id).values_list(*columns).first()
    if found is None:
        raise queries.not_found()
    author, thread_author, original = found
    if by not in (BACKEND, author, thread_author):
        queries.one_visible(post_id, viewer=by)
        raise Forbidden("not_author", "Only its author can delete a post.")
    accounts.lock(author, by)
    if tombstone([post_id]):
        outbox.record(DROP_COPIES, post_id)
        event = PostEvent.REPLY_DELETED if thread_author else PostEvent.POST_DELETED
        events.record(PostEvent.REPOST_DELETED if original else event, actor=by, post=post_id)
        if by != BACKEND:
            spend(by, DELETE_LIMIT)


def tombstone(post_ids: Sequence[int]) -> int:
    """Delete posts, with their text and files, and return how many. Lock their author first."""
    deleted = _TOMBSTONE.rows(posts=int_array(post_ids))
    for _, author, thread, original, _ in deleted:
        _count(Post(author_id=author, reply_to_id=thread, repost_of_id=original), -1)
    if to_review := [post for post, *_, had_media_or_replies in deleted if had_media_or_replies]:
        cleanup.review_posts(to_review)
    return len(deleted)


def hash_external_ids(authors: Sequence[int], *, at_most: int | None = None) -> int:
    """Keep only a hash of deleted posts' external ids, for imports to check. Return how many."""
    return len(_HASH_EXTERNAL_IDS.rows(authors=int_array(authors), count=at_most))


def _repost_by(account: Account, original: int) -> Post | None:
    return Post.objects.filter(repost_of_id=original, author=account, deleted_at=None).first()


def _excluded_ids(handles: list[str]) -> list[int] | None:
    if not handles:
        return None
    known = accounts.ids_by_handle(handles)
    for handle in handles:
        if handle not in known:
            raise Invalid("account_unknown", f"There is no account `{handle}`.", field="except")
    return sorted(known.values())


def _thread_for(reference: str | None, *, viewer: int) -> tuple[int | None, ...]:
    """For a reply, return its thread's first post, the account answered and the thread's author."""
    if reference is None:
        return None, None, None
    target = queries.one_visible(references.resolve(reference, field="reply_to"), viewer=viewer)
    first = _first_post_of(target, viewer=viewer)
    return first.subject, target.subject_author, first.subject_author


def _first_post_of(post: VisiblePost, *, viewer: int) -> VisiblePost:
    """Refuse a hidden thread. An author can still read their reply there, but not add to it."""
    first = Post.objects.values_list("reply_to", flat=True).get(id=post.subject)
    return queries.one_visible(first, viewer=viewer) if first else post


def _store(post: Post) -> None:
    post.id = ids.generate_above_commit_watermark()
    try:
        media = post.media and msgspec.json.encode(post.media).decode()
        _INSERT.run(**{name: getattr(post, name) for name in _COLUMNS} | {"media": media})
    except IntegrityError as error:
        if "post_external_id" not in str(error):
            raise
        detail = f"Another post has the external id `{post.external_id}`."
        raise Conflict("external_id_taken", detail, field="external_id") from None
    _count(post, +1)
    if post.reply_to_id is None:
        audience_size = post.author.follower_count.bit_length()
        outbox.record(DELIVER_POST, post.id, priority=audience_size)


def _count(post: Post, change: int) -> None:
    if post.reply_to_id:
        counters.add(post.reply_to_id, replies=change)
        return
    _COUNT_POST.run(author=post.author_id, change=change)
    if post.repost_of_id:
        counters.add(post.repost_of_id, reposts=change)
