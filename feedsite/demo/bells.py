"""Fills the demo's inboxes.

An import makes no events, and so no notifications. Making each act through its action would take
many seconds, and give them all the same time. So the events of imported acts are written here,
and a worker makes the notifications as usual.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise

from django.db.models import QuerySet

from core.models import Event
from posts.models import Like, Post, PostEvent
from social.models import Follow, GraphEvent


def notify_of_follows(follows: QuerySet[Follow]) -> None:
    type_ = GraphEvent.FOLLOW_CREATED
    _notify(
        Event(id=id_, type=type_, actor=actor, account=followee, concerned=[followee])
        for id_, actor, followee in follows.values_list("since", "follower", "followee")
    )


def notify_of_posts(posts: QuerySet[Post]) -> None:
    """Notify of these posts, and of their likes."""
    likes = Like.objects.filter(post__in=posts)
    events = [
        Event(id=id_, type=PostEvent.LIKE_CREATED, actor=actor, post=post, concerned=[author])
        for id_, actor, post, author in likes.values_list(
            "since", "account", "post", "post__author"
        )
    ]
    for post in posts.select_related("reply_to", "repost_of", "quote_of"):
        events += _events_of(post)
    _notify(events)


def _notify(events: Iterable[Event]) -> None:
    ordered = sorted(events, key=lambda event: event.id)
    for earlier, later in pairwise(ordered):
        later.id = max(later.id, earlier.id + 1)
    Event.objects.bulk_create(ordered, batch_size=1_000, ignore_conflicts=True)


def _events_of(post: Post) -> Iterator[Event]:
    def event(type_: PostEvent, *concerned: int | None, account: int | None = None) -> Event:
        ours = {"id": post.id, "actor": post.author_id, "post": post.id}
        return Event(**ours, type=type_, account=account, concerned=list(filter(None, concerned)))

    if post.reply_to:
        yield event(PostEvent.REPLY_CREATED, post.answered_id, post.reply_to.author_id)
    if post.repost_of:
        yield event(PostEvent.REPOST_CREATED, post.repost_of.author_id)
    if post.quote_of:
        quoted = post.quote_of.author_id
        yield event(PostEvent.QUOTE_CREATED, quoted, account=quoted)
    for mentioned in post.mentions or ():
        yield event(PostEvent.MENTION_CREATED, mentioned, account=mentioned)
