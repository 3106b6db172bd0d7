"""What a new post points to: its timelines, its thread, and the post that it reposts or quotes."""

from collections.abc import Mapping, Sequence

from accounts.models import Account
from core.db.sql import Statement
from core.errors import Forbidden, Invalid
from posts import queries, references
from posts.models import Audience, Post
from posts.visibility import has_open_timeline, is_shareable
from posts.visible_posts import VisiblePost
from social import groups

_IS_SHAREABLE = Statement(
    f"SELECT {is_shareable('p')} FROM posts_post p WHERE id = $post", post="bigint"
)
_IS_OPEN = Statement(
    f"SELECT {has_open_timeline('p')} FROM posts_post p WHERE id = $post",
    viewer="int",
    post="bigint",
)


def timelines_for(
    author: Account, to: Sequence[int], locked: Mapping[int, Account], *, audience: str
) -> list[int] | None:
    """Return the value of `Post.timelines`, given the locked accounts of `to`."""
    others = [locked[timeline] for timeline in to if timeline != author.id]
    if not others:
        return [author.id] if author.is_group else None
    if len(to) > 1 and any(locked[one].is_group and locked[one].private for one in to):
        detail = "A post to a private group can be on no other timeline."
        raise Invalid("invalid_field", detail, field="to")
    if audience != Audience.PUBLIC and any(other.is_group for other in others):
        detail = "A post to a group cannot have the audience `followers`."
        raise Invalid("invalid_field", detail, field="audience")
    check_may_post(author, others)
    return list(to)


def check_may_post(author: Account, timelines: Sequence[Account]) -> None:
    for timeline in timelines:
        if timeline.id != author.id and not groups.may_post(author, to=timeline):
            detail = f"`{author.handle}` may not post to `{timeline.handle}`."
            raise Forbidden("posting_not_allowed", detail, field="to")


def visible_target(reference: str, *, field: str, viewer: int) -> VisiblePost:
    return queries.one_visible(references.resolve(reference, field=field), viewer=viewer)


def first_post_of(post_id: int, *, viewer: int) -> Post:
    """Refuse a hidden thread. An author can still read their reply there, but not add to it."""
    posts = Post.objects.only("author", "reply_to", "timelines", "is_plain")
    post = posts.get(id=post_id)
    if post.reply_to_id:
        return posts.get(id=queries.one_visible(post.reply_to_id, viewer=viewer).id)
    return post


def thread_to_join(post_id: int, *, author: int) -> Post:
    """Return the thread's first post. A banned member may not reply even under their own post."""
    first = first_post_of(post_id, viewer=author)
    if first.timelines is not None and not _IS_OPEN.value(viewer=author, post=first.id):
        detail = "None of this thread's timelines is open to the account."
        raise Forbidden("posting_not_allowed", detail, field="reply_to")
    return first


def check_shareable(post_id: int, *, viewer: int, field: str | None = None) -> None:
    first_post_of(post_id, viewer=viewer)
    if not _IS_SHAREABLE.value(post=post_id):
        detail = "Only public posts of public accounts can be reposted or quoted."
        raise Forbidden("not_repostable", detail, field=field)
