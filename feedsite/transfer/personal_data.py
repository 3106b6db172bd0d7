"""All of one account's own data, as one JSON object that is streamed a batch at a time."""

from collections.abc import Callable, Iterator
from typing import Any

from django.db.models import F, QuerySet
from msgspec import structs
from msgspec.json import encode

from accounts.models import Account
from core import ids
from moderation.models import Report
from posts.hydration import load_bodies
from posts.media.addresses import base_url
from posts.models import Hide, Like, Post, Save
from social import profiles
from social.models import Block, Follow, FollowRequest, Mute

BATCH_SIZE = 1_000
CHUNK_BYTES = 2**20

Record = dict[str, Any]
Batches = Iterator[list[Record]]


def export(account: Account) -> Iterator[bytes]:
    # Few and large, because the database connection is given up while each is sent.
    chunk = bytearray()
    for piece in _pieces(account):
        chunk += piece
        if len(chunk) >= CHUNK_BYTES:
            yield bytes(chunk)
            chunk.clear()
    yield bytes(chunk)


def _pieces(account: Account) -> Iterator[bytes]:
    yield b'{"account":' + encode(profiles.get(account.handle, viewer=account.id))
    for name, batches in _sections(account).items():
        yield b",%s:[" % encode(name)
        for number, batch in enumerate(batches):
            yield b"," * bool(number) + encode(batch)[1:-1]
        yield b"]"
    yield b"}"


def _sections(me: Account) -> dict[str, Batches]:
    return {
        "posts": _posts(me, replies=False),
        "replies": _posts(me, replies=True),
        "likes": _reactions(Like.objects.filter(account=me)),
        "saves": _reactions(Save.objects.filter(account=me)),
        "hidden": _reactions(Hide.objects.filter(account=me)),
        "following": _accounts(Follow.objects.filter(follower=me), "followee"),
        "followers": _accounts(Follow.objects.filter(followee=me), "follower"),
        "requests_sent": _accounts(FollowRequest.objects.filter(account=me), "target"),
        "requests_received": _accounts(FollowRequest.objects.filter(target=me), "account"),
        "blocks": _accounts(Block.objects.filter(account=me), "target"),
        "mutes": _accounts(Mute.objects.filter(account=me), "target", "until"),
        "reports": _reports(me),
    }


def _in_batches(rows: "QuerySet[Any, Any]", key: str) -> Batches:
    """Page by key, so that no transaction stays open while a slow client reads."""
    last = 0
    while batch := list(rows.filter(**{f"{key}__gt": last}).order_by(key)[:BATCH_SIZE]):
        last = batch[-1][key]
        yield batch


def _dated(rows: "QuerySet[Any, Any]", describe: Callable[[Record], Record]) -> Batches:
    for batch in _in_batches(rows, "since"):
        yield [{"created_at": ids.time_of(row.pop("since")), **describe(row)} for row in batch]


def _reactions(rows: QuerySet[Any]) -> Batches:
    return _dated(rows.values("since", "post"), lambda row: {"post_id": str(row["post"])})


def _accounts(rows: QuerySet[Any], other: str, *extra: str) -> Batches:
    living = rows.filter(**{f"{other}__erased_at": None})
    return _dated(living.values("since", *extra, id=F(f"{other}__handle")), dict)


def _posts(me: Account, *, replies: bool) -> Batches:
    posts = Post.objects.filter(author=me, deleted_at=None, reply_to__isnull=not replies)
    columns = ("id", "repost_of", "excluded", "external_id", "taken_down_at")
    for batch in _in_batches(posts.values(*columns), "id"):
        bodies = load_bodies(base_url(), [row["id"] for row in batch])
        excluded = {account for row in batch for account in row["excluded"] or ()}
        living = Account.objects.filter(id__in=excluded, erased_at=None)
        handles = dict(living.values_list("id", "handle"))
        yield [
            {
                **structs.asdict(bodies[row["id"]]),
                "repost_of": row["repost_of"] and str(row["repost_of"]),
                "except": [handles[one] for one in row["excluded"] or () if one in handles],
                "external_id": row["external_id"],
                "taken_down_at": row["taken_down_at"],
            }
            for row in batch
        ]


def _reports(me: Account) -> Batches:
    made = Report.objects.filter(reporter_id=me.id)
    about = {"post": F("case__post"), "account": F("case__account__handle")}
    for batch in _in_batches(made.values("id", "reason", "created_at", **about), "id"):
        yield [
            {
                "created_at": row["created_at"],
                "post_id": row["post"] and str(row["post"]),
                "account_id": row["account"],
                "reason": row["reason"],
            }
            for row in batch
        ]
