"""Publishing and reposting."""

from collections.abc import Iterable
from datetime import datetime

import msgspec
from django.db import IntegrityError, transaction

from accounts import queries as accounts
from accounts.actions import bump_graph_versions
from accounts.models import Account, Kind
from core import events, ids
from core.db.sql import PreparedStatement, Statement, pipelined_transaction
from core.errors import Conflict, Problem
from core.jobs import outbox
from core.rate_limits import Limit, spend
from core.validation import check_data
from posts import counters, deleting, idempotency, queries, targets, timelines, word_search
from posts.media import attaching
from posts.models import Post, PostEvent
from posts.rules import Draft

DELIVER_POST = outbox.JobKind("deliver_post", optional=True, stall_seconds=15)
HISTORY_ADDED = outbox.JobKind("history_added")
"""Its subject is a timeline that has gained a backdated post."""
SMALL_AUDIENCE = 255
"""Deliveries to at most this many followers have one priority, so that they can share a slice."""
POST_LIMIT = Limit("POSTS", "posts and reposts", "FEEDSITE_POSTS_PER_MINUTE")

_COLUMNS = {
    "id": "bigint",
    "author_id": "int",
    "reply_to_id": "bigint",
    "in_reply_to_id": "bigint",
    "repost_of_id": "bigint",
    "quote_of_id": "bigint",
    "answered_id": "int",
    "timelines": "int[]",
    "under_group_post": "bool",
    "is_plain": "bool",
    "imported": "bool",
    "type": "text",
    "aggregate_key": "text",
    "audience": "text",
    "excluded": "int[]",
    "external_id": "text",
    "mentions": "int[]",
    "tags": "text[]",
    "content": "text",
    "words": "text",
    "media": "jsonb",
    "data": "text",
}
# With the ORM, this insert would take a fifth of the time of a publish.
_INSERT = PreparedStatement(
    f"INSERT INTO posts_post ({', '.join(_COLUMNS)}) VALUES (${', $'.join(_COLUMNS)})", **_COLUMNS
)
_LOCK_MILLISECOND = Statement("SELECT pg_advisory_xact_lock($first)", first="bigint")
_NEXT_IN_RANGE = Statement(
    "SELECT coalesce(max(id) + 1, $first) FROM posts_post WHERE id BETWEEN $first AND $last",
    first="bigint",
    last="bigint",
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


@pipelined_transaction()
def _publish(
    author: Account, draft: Draft, files: list[attaching.Prepared], idempotency_key: str | None
) -> int:
    named = accounts.ids_by_handle(draft.to) if draft.to else {}
    locked = accounts.lock(author.id, *named.values())
    author = accounts.check_may_write(locked[author.id])
    if idempotency_key and (first := idempotency.find_post(author.id, idempotency_key, draft)):
        return first
    spend(author.id, POST_LIMIT)
    to = accounts.all_ids(draft.to or (), field="to", known=named)
    post = _post_from(draft, author)
    post.media = [file.attachment for file in files] or None
    if draft.reply_to is None:
        post.timelines = targets.timelines_for(author, to, locked, audience=draft.audience)
    answered = _join_thread(post, draft.reply_to) if draft.reply_to is not None else []
    quoted = _quote(post, draft.quote_of) if draft.quote_of is not None else None
    if post.timelines or post.quote_of_id or post.aggregate_key:
        post.is_plain = False
    if draft.external_id:
        deleting.release_external_id(draft.external_id)
    if draft.created_at:
        _store_as_history(post, draft.created_at)
    else:
        _store_as_news(post, followers=sum(account.follower_count for account in locked.values()))
        event = PostEvent.REPLY_CREATED if post.reply_to_id else PostEvent.POST_CREATED
        events.record(event, actor=author.id, post=post.id, concerned=answered)
        if quoted:
            _record_for(PostEvent.QUOTE_CREATED, post, quoted)
        record_mentions(post, post.mentions or ())
    attaching.attach(files, post.id)
    if idempotency_key:
        idempotency.remember(author.id, idempotency_key, draft, post.id)
    return post.id


@pipelined_transaction()
def repost(account: Account, post_id: int) -> int:
    """Repost a post, or its original, and return the repost's id. A repeat returns the same."""
    account = accounts.check_may_write(accounts.lock(account.id)[account.id])
    accounts.check_is_person(account, "repost")
    target = queries.one_visible(post_id, viewer=account.id)
    if existing := _repost_by(account, target.subject):
        return existing.id
    targets.check_shareable(target.subject, viewer=account.id)
    spend(account.id, POST_LIMIT)
    post = _new_post(account, repost_of_id=target.subject)
    post.type, post.is_plain = Post.objects.values_list("type", "is_plain").get(id=target.subject)
    _store_as_news(post, followers=account.follower_count)
    concerned = [target.subject_author]
    events.record(PostEvent.REPOST_CREATED, actor=account.id, post=post.id, concerned=concerned)
    return post.id


@transaction.atomic
def undo_repost(account: Account, post_id: int) -> None:
    if existing := _repost_by(account, queries.subject_of(post_id)):
        deleting.delete(existing.id, by=account.id)


def delivery_priority(*, followers: int) -> int:
    return max(followers, SMALL_AUDIENCE).bit_length()


def record_mentions(post: Post, mentioned: Iterable[int]) -> None:
    for account in mentioned:
        _record_for(PostEvent.MENTION_CREATED, post, account)


def _record_for(event: PostEvent, post: Post, account: int) -> None:
    events.record(event, actor=post.author_id, account=account, post=post.id, concerned=[account])


def _repost_by(account: Account, original: int) -> Post | None:
    return Post.objects.filter(repost_of_id=original, author=account, deleted_at=None).first()


def _new_post(author: Account, **fields: object) -> Post:
    """`_INSERT` needs the values of the database's defaults."""
    flags = {"under_group_post": False, "is_plain": True, "imported": False}
    texts = {"audience": "public", "content": "", "words": "", "data": "{}"}
    return Post(author=author, **flags | texts | fields)


def _post_from(draft: Draft, author: Account) -> Post:
    return _new_post(
        author,
        type=draft.type,
        content=draft.content,
        words=word_search.terms_of(draft.content, draft.tags),
        tags=draft.tags,
        mentions=accounts.all_ids(draft.mentions, field="mentions") or None,
        audience=draft.audience,
        excluded=sorted(accounts.all_ids(draft.excluded, field="except")) or None,
        aggregate_key=draft.aggregate_key,
        data=check_data(bytes(draft.data)),
        external_id=draft.external_id,
    )


def _join_thread(post: Post, reference: str) -> list[int]:
    """Make the post a reply. Return the account that it answers, and the thread's author."""
    target = targets.visible_target(reference, field="reply_to", viewer=post.author_id)
    first = targets.thread_to_join(target.subject, author=post.author_id)
    post.reply_to_id, post.answered_id = first.id, target.subject_author
    post.in_reply_to_id = None if target.subject == first.id else target.subject
    post.is_plain = first.is_plain
    post.under_group_post = Account.objects.filter(
        id__in=first.timelines or (), kind=Kind.GROUP
    ).exists()
    return [target.subject_author, first.author_id]


def _quote(post: Post, reference: str) -> int:
    """Make the post a quote. Return the quoted author."""
    target = targets.visible_target(reference, field="quote_of", viewer=post.author_id)
    targets.check_shareable(target.subject, viewer=post.author_id, field="quote_of")
    post.quote_of_id = target.subject
    return target.subject_author


def _store_as_news(post: Post, *, followers: int) -> None:
    post.id = ids.generate_above_commit_watermark()
    _store(post)
    if post.reply_to_id is None:
        outbox.record(DELIVER_POST, post.id, priority=delivery_priority(followers=followers))


def _store_as_history(post: Post, created_at: datetime) -> None:
    """Fan-out could not repair its loss from Redis, so the feeds that need it are rebuilt."""
    first, last = ids.backdated_range(created_at)
    _LOCK_MILLISECOND.run(first=first)
    post.id, post.imported = _NEXT_IN_RANGE.value(first=first, last=last), True
    _store(post)
    if on := timelines.ids_of(post):
        bump_graph_versions([post.author_id, *on])
    for timeline in on:
        outbox.record_once(HISTORY_ADDED, timeline)


def _store(post: Post) -> None:
    try:
        media = post.media and msgspec.json.encode(post.media).decode()
        # Only an external id can be refused, and then the error must be raised here.
        insert = _INSERT.rows if post.external_id else _INSERT.run
        insert(**{name: getattr(post, name) for name in _COLUMNS} | {"media": media})
    except IntegrityError as error:
        if "post_external_id" not in str(error):
            raise
        detail = f"Another post has the external id `{post.external_id}`."
        raise Conflict("external_id_taken", detail, field="external_id") from None
    timelines.add(post)
    counters.count_in_targets([post], change=+1)
