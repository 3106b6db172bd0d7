"""Replacing a post's files in an edit, whose `media_ids` name new uploads and files to keep."""

from typing import Any

from core.errors import Problem
from posts.media import attaching, cleanup
from posts.media.addresses import id_of
from posts.media.attaching import Prepared
from posts.models import Post


def prepare(post: Post, media_ids: list[str]) -> list[Prepared]:
    """Prepare the uploads that the post does not have yet. Call this outside any transaction."""
    try:
        return attaching.prepare(post.author_id, _new_ids(post, media_ids))
    except Problem:
        # A concurrent edit, such as an earlier try of this one, may have used the uploads.
        post.refresh_from_db(fields=["media"])
        if _new_ids(post, media_ids):
            raise
        return []


def arrange(
    post: Post, media_ids: list[str], prepared: list[Prepared]
) -> list[dict[str, Any]] | None:
    """Return the new value of `Post.media`. Read the post while holding its author's lock."""
    known = {file.upload.id: file.attachment for file in prepared} | _files_by_id(post)
    for media_id in media_ids:
        if media_id not in known:  # Another edit has removed it since `prepare`.
            raise attaching.unknown(media_id)
    media = [known[media_id] for media_id in media_ids]
    if len({*map(id_of, media)}) < len(media):
        raise attaching.named_twice()
    return media or None


def finish(post: Post, prepared: list[Prepared]) -> None:
    """Claim the new files and have the dropped ones removed, once `Post.media` is saved."""
    media = post.media or ()
    attaching.attach([file for file in prepared if file.attachment in media], post.id)
    cleanup.review_own_files(post.id)


def _new_ids(post: Post, media_ids: list[str]) -> list[str]:
    kept = _files_by_id(post)
    return [media_id for media_id in media_ids if media_id not in kept]


def _files_by_id(post: Post) -> dict[str, dict[str, Any]]:
    """A file is named by its public id, and by the `media_id` with which it was published."""
    files = post.media or ()
    return {name: file for file in files for name in (id_of(file), file.get("media_id")) if name}
