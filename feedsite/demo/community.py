"""Generates a small community as rows for the importer. It is the same every time."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from itertools import product
from random import Random
from typing import Any

from feedsite.demo import phrases, pictures

Row = dict[str, Any]

READER = "asha"
STAR = "harbour_radio"
MEMBER_COUNT = 200
POST_COUNT = 2_500
FAN_PATTERN = "^listener_[0-9]+$"

_SEED = 1
_HISTORY = timedelta(days=14)
_REPLY_SHARE = 0.3
_REPOST_SHARE = 0.1
_PICTURE_SHARE = 0.18
_RECENT_POSTS = 40
_LIKE_CHANCE = 0.06
_FAVOURITES_BOOST = 5
_MINUTES_TO_LIKE = 45


def members() -> dict[str, str]:
    """Return names by account id, from the most followed to the least."""
    names = list(product(phrases.FIRST_NAMES, phrases.LAST_NAMES))
    chosen = Random(_SEED).sample(names, MEMBER_COUNT - 2)
    others = {f"{first}_{last}".lower(): f"{first} {last}" for first, last in chosen}
    return {STAR: "Harbour Radio", **others, READER: "Asha Merriweather"}


def accounts() -> Iterator[Row]:
    random = Random(_SEED)
    for handle, name in members().items():
        yield {"id": handle, "name": name, "data": {"bio": _sentence(phrases.BIOS, random)}}


def follows(*, fans: int) -> Iterator[Row]:
    """Fans are accounts that follow STAR, the pulled author, and do nothing else."""
    random = Random(_SEED)
    handles = list(members())
    popularity = [1 / rank for rank in range(1, len(handles) + 1)]
    for follower in handles:
        picks = 80 if follower == READER else random.randint(5, 60)
        for followee in dict.fromkeys([STAR, *random.choices(handles, popularity, k=picks)]):
            if followee != follower:
                yield {"follower": follower, "followee": followee}
    for number in range(1, fans + 1):
        yield {"follower": f"listener_{number}", "followee": STAR}


def posts(*, until: datetime, site_url: str) -> Iterator[Row]:
    random = Random(_SEED)
    handles = list(members())
    activity = {handle: rank**-0.5 for rank, handle in enumerate(handles, 1)}
    # Squaring puts most posts in the last few days, which a visitor sees first.
    times = sorted(until - _HISTORY * random.random() ** 2 for _ in range(POST_COUNT))
    originals: list[Row] = []
    reposted = set()
    for number, time in enumerate(times, 1):
        author = random.choices(handles, list(activity.values()))[0]
        row = {"id": f"demo-{number}", "author": author, "created_at": time.isoformat()}
        others = [post for post in originals[-_RECENT_POSTS:] if post["author"] != author]
        appeal = [activity[post["author"]] for post in others]
        target = random.choices(others, appeal)[0]["id"] if others else None
        roll = random.random()
        if target and roll < _REPLY_SHARE:
            row |= {"reply_to": target, "content": _sentence(phrases.REPLIES, random)}
        elif target and roll < _REPLY_SHARE + _REPOST_SHARE and (author, target) not in reposted:
            row["repost_of"] = target
            reposted.add((author, target))
        else:
            if random.random() < _PICTURE_SHARE:
                row |= _picture(f"{site_url}/demo/pictures/{number}.svg", random)
            else:
                row["content"] = _sentence(phrases.POSTS, random)
            originals.append(row)
        yield row


def likes(posts: Sequence[Row], *, until: datetime) -> Iterator[Row]:
    """Some posts are popular and each member has favourite authors, so ranking has an effect."""
    random = Random(_SEED)
    chances: defaultdict[str, dict[str, float]] = defaultdict(dict)
    for edge in follows(fans=0):
        boost = _FAVOURITES_BOOST if random.random() < 1 / _FAVOURITES_BOOST else 1
        chances[edge["followee"]][edge["follower"]] = _LIKE_CHANCE * boost
    for post in posts:
        if "reply_to" in post or "repost_of" in post:
            continue
        appeal = random.lognormvariate(0, 0.8) * (2 if "media" in post else 1)
        posted_at = datetime.fromisoformat(post["created_at"])
        for follower, chance in chances[post["author"]].items():
            time = posted_at + timedelta(minutes=random.expovariate(1 / _MINUTES_TO_LIKE))
            if random.random() < chance * appeal and time < until:
                yield {"account": follower, "post": post["id"], "created_at": time.isoformat()}


def reported_posts(*, until: datetime) -> Iterator[Row]:
    """Yield posts for the moderator to review, by members with few followers."""
    authors = list(members())[MEMBER_COUNT // 2 :]
    for number, content in enumerate(phrases.REPORTED_POSTS):
        time = until - timedelta(hours=number + 1)
        row = {"id": f"nuisance-{number}", "author": authors[number], "content": content}
        yield row | {"created_at": time.isoformat()}


def reports() -> Iterator[tuple[str, str, str]]:
    """Yield a reported post's id, the reporter and the reason."""
    for number, reasons in enumerate(phrases.REPORTED_POSTS.values()):
        for reporter, reason in zip(members(), reasons, strict=False):
            yield f"nuisance-{number}", reporter, reason


def _picture(url: str, random: Random) -> Row:
    size = {"width": pictures.WIDTH, "height": pictures.HEIGHT}
    return {
        "content": _sentence(phrases.CAPTIONS, random),
        "media": [{"url": url, "alt": "Lines of hills that fade into the distance", **size}],
        "data": {"place": random.choice(phrases.VIEWPOINTS)},
    }


def _sentence(templates: tuple[str, ...], random: Random) -> str:
    words = {slot: random.choice(choices) for slot, choices in phrases.WORDS.items()}
    return random.choice(templates).format_map(words)
