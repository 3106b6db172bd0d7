"""A post's versions: the one under which its body is cached, and those kept for moderators."""

from collections.abc import Callable

from django.db.models.functions import Coalesce

from core import ids
from core.jobs import outbox
from posts.models import Post, PostVersion

DROP_COPIES = outbox.JobKind("drop_copies")
"""Its subject is the version of a body, or the post's id for its first one."""

keep_if: list[Callable[[int], bool]] = []
"""An edit keeps the old version if one of these is true of the post's id."""


def bump(post_id: int) -> None:
    """Call this in the transaction that changes a post's body. Hold its author's lock."""
    post = Post.objects.filter(id=post_id)
    outbox.record(DROP_COPIES, post.values_list(Coalesce("version", "id"), flat=True).get())
    post.update(version=ids.generate())


def keep(post: Post) -> None:
    """Call this before an edit. Hold the author's lock, which a report also takes."""
    if any(is_needed(post.id) for is_needed in keep_if):
        kept = ("content", "data", "media", "mentions", "tags")
        fields = {name: getattr(post, name) for name in kept}
        PostVersion.objects.create(post_id=post.id, replaced=ids.generate(), **fields)
