"""Editing a post, and creating or editing one by its external id."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from msgspec import UNSET

from accounts import queries as accounts
from accounts.models import Account
from accounts.queries import BACKEND
from core import events, ids
from core.errors import Conflict, Forbidden, Invalid, Problem
from core.rate_limits import Limit, spend
from core.validation import check_data
from posts import actions, queries, references, targets, timelines, versions, word_search
from posts.media import attaching, replacing
from posts.models import Post, PostEvent
from posts.rules import Changes, Draft, check_not_empty

EDIT_LIMIT = Limit("EDITS", "edits", "FEEDSITE_POSTS_PER_MINUTE")


def edit(post_id: int, changes: Changes, *, by: int) -> None:
    """Change a post's body. If every field is as it was, nothing happens."""
    if queries.one_visible(post_id, viewer=by).original:
        raise Invalid("not_editable", "A repost has nothing to edit.")
    post = Post.objects.get(id=post_id)
    if by not in (BACKEND, post.author_id):
        raise Forbidden("not_author", "Only its author can edit a post.")
    files = replacing.prepare(post, changes.media_ids or [])
    _edit(post, changes, files, by=by)


@transaction.atomic
def _edit(post: Post, changes: Changes, files: list[attaching.Prepared], *, by: int) -> None:
    locked = accounts.lock(post.author_id, *timelines.ids_of(post))
    author = accounts.check_may_write(locked[post.author_id])
    post.refresh_from_db()
    if post.deleted_at or post.taken_down_at:
        raise queries.not_found()
    wanted = _stored_form(changes)
    if changes.media_ids is not UNSET:
        wanted["media"] = replacing.arrange(post, changes.media_ids, files)
    changed = {name: value for name, value in wanted.items() if getattr(post, name) != value}
    if not changed:
        return
    if by != BACKEND:
        # Otherwise an edit would let a banned member write in the group.
        on = [locked[timeline] for timeline in timelines.ids_of(post)]
        targets.check_may_post(author, [timeline for timeline in on if not timeline.erased_at])
        if post.reply_to_id:
            targets.thread_to_join(post.id, author=author.id)
    spend(author.id, EDIT_LIMIT)
    versions.keep(post)
    mentioned_before = post.mentions or []
    for name, value in changed.items():
        setattr(post, name, value)
    check_not_empty(post.type, post.content, has_media=bool(post.media), data=post.data.encode())
    post.words, post.edited_at = word_search.terms_of(post.content, post.tags), timezone.now()
    post.save(update_fields=[*changed, "words", "edited_at"])
    versions.bump(post.id)
    if "media" in changed:
        replacing.finish(post, files)
    events.record(PostEvent.POST_UPDATED, actor=by, post=post.id)
    actions.record_mentions(
        post, [one for one in post.mentions or () if one not in mentioned_before]
    )


def _stored_form(changes: Changes) -> dict[str, Any]:
    fields: dict[str, Any] = {"content": changes.content, "tags": changes.tags}
    if changes.data:
        fields["data"] = check_data(bytes(changes.data))
    if changes.mentions is not UNSET:
        fields["mentions"] = accounts.all_ids(changes.mentions, field="mentions") or None
    return {name: value for name, value in fields.items() if value is not UNSET}


def upsert(author: Account, draft: Draft) -> tuple[int, bool]:
    """Publish the draft, or edit the post with its external id. Return its id and if it is new."""
    live = Post.objects.filter(external_id=draft.external_id, deleted_at=None)
    if (post := live.first()) is None:
        try:
            return actions.publish(author, draft), True
        except Problem:
            if (post := live.first()) is None:  # Unless a concurrent call has published it.
                raise
    if post.author_id != author.id or post.repost_of_id:
        detail = f"Another post has the external id `{draft.external_id}`."
        raise Conflict("external_id_taken", detail, field="external_id")
    _check_fixed_fields(post, draft)
    # A publish cannot name the files that an import has linked to, so its body leaves them alone.
    is_linked = not draft.media_ids and all("url" in file for file in post.media or ())
    media_ids = UNSET if is_linked else draft.media_ids
    mentions = accounts.without_erased(draft.mentions)
    changes = Changes(draft.content, draft.data, mentions, draft.tags, media_ids)
    edit(post.id, changes, by=author.id)
    return post.id, False


def _check_fixed_fields(post: Post, draft: Draft) -> None:
    """Refuse a change that an edit cannot make, or the caller might think that it was made."""
    # An admin may have taken the post off one of its timelines since.
    to = accounts.ids_by_handle(draft.to).values() if draft.to else [post.author_id]
    excluded = accounts.all_ids(accounts.without_erased(draft.excluded), field="except")
    created_at = draft.created_at or ids.time_of(post.id)
    is_same = {
        "type": draft.type == post.type,
        "to": _not_erased(timelines.ids_of(post)) <= set(to),
        "audience": draft.audience == post.audience,
        "except": set(excluded) == _not_erased(post.excluded or []),
        "reply_to": _subject(draft.reply_to) == (post.in_reply_to_id or post.reply_to_id),
        "quote_of": _subject(draft.quote_of) == post.quote_of_id,
        "aggregate_key": draft.aggregate_key == post.aggregate_key,
        "created_at": ids.time_of(ids.first_at(created_at)) == ids.time_of(post.id),
    }
    for field in is_same:
        if not is_same[field]:
            detail = f"This post has another `{field}`, which an edit cannot change."
            raise Invalid("not_editable", detail, field=field)


def _not_erased(account_ids: list[int]) -> set[int]:
    found = Account.objects.filter(id__in=account_ids, erased_at=None)
    return set(found.values_list("id", flat=True))


def _subject(reference: str | None) -> int | None:
    return None if reference is None else queries.subject_of(references.resolve(reference))
