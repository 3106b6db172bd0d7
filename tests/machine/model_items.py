"""The items and profiles that the model expects a viewer to be given."""

from posts.items import MAX_AGGREGATED
from tests.machine.model import GROUPS


def item(model, viewer, post, members=None, *, with_quote=True):
    subject, is_author = post.subject, viewer == post.author
    quoted = with_quote and post.quote_of
    if quoted and ((viewer, quoted.author) in model.mutes or not model.may_see(viewer, quoted)):
        quoted = None
    return {
        "id": post.id,
        "author": post.author,
        "content": post.content,
        "data": post.data,
        "audience": post.audience,
        "type": post.type,
        "to": [
            timeline
            for timeline in post.timelines
            if is_author or timeline == post.author or model.is_open(viewer, timeline)
        ],
        "mentions": list(post.mentions),
        "tags": post.tags,
        "aggregate_key": post.key,
        "external_id": post.external_id,
        "edited_at": post.edited,
        "except": sorted(post.excluded) if is_author and post.excluded else None,
        "reply_to": post.reply_to and post.reply_to.id,
        "in_reply_to": post.in_reply_to and post.in_reply_to.id,
        "repost_of": post.repost_of and item(model, viewer, post.repost_of),
        "quote_id": post.quote_of and post.quote_of.id,
        "quote": item(model, viewer, quoted, with_quote=False) if quoted else None,
        "aggregate": members and _aggregate(members[:MAX_AGGREGATED]),
        "counts": {
            "likes": len(model.likes.sources(subject)),
            "replies": len(model.live(reply_to=subject)),
            "reposts": len(model.live(repost_of=subject)),
            "quotes": len(model.live(quote_of=subject)),
        },
        "viewer": {
            "liked": (viewer, subject) in model.likes,
            "saved": (viewer, subject) in model.saves,
            "reposted": bool(model.live(repost_of=subject, author=viewer)),
        },
    }


def _aggregate(members):
    authors = list(dict.fromkeys(post.author for post in members))
    return {"count": len(members), "accounts": authors[:3]}


def comparable(shown):
    """Return an item of the API in the form that `item` gives."""
    if shown is None:
        return None
    aggregate = shown["aggregate"]
    return {name: shown[name] for name in shown.keys() - {"created_at", "media"}} | {
        "author": shown["author"]["id"],
        "edited_at": bool(shown["edited_at"]),
        "except": shown.get("except"),
        "repost_of": comparable(shown["repost_of"]),
        "quote": comparable(shown["quote"]),
        "aggregate": aggregate
        and aggregate | {"accounts": [account["id"] for account in aggregate["accounts"]]},
    }


def profile(model, viewer, account):
    return {
        "id": account,
        "name": "",
        "avatar_url": None,
        "data": {},
        "kind": "group" if account in GROUPS else "person",
        "private": account in model.private,
        "posting": model.posting.get(account, "members"),
        "discoverable": account not in model.undiscoverable,
        "counts": {
            "followers": len(model.follows.sources(account)),
            "following": len(model.follows.targets(account)),
            "posts": len(model.on_timeline(account)),
        },
        "viewer": {
            "following": (viewer, account) in model.follows,
            "requested": (viewer, account) in model.requests,
            "followed_by": (account, viewer) in model.follows,
            "blocking": (viewer, account) in model.blocks,
            "muting": (viewer, account) in model.mutes,
            "muting_until": None,
            "admin": (viewer, account) in model.admins,
        },
    }
