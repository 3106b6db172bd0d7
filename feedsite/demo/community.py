"""A small community, the same every time, as the rows of import files."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from itertools import product
from random import Random

from feedsite.demo import phrases

Row = dict[str, str]

READER = "asha"
STAR = "harbour_radio"
MEMBER_COUNT = 200
POST_COUNT = 2_000
FAN_PATTERN = "^listener_[0-9]+$"
POST_PREFIX = "demo-"

_SEED = 1
_HISTORY = timedelta(days=14)
_REPLY_SHARE = 0.15
_REPOST_SHARE = 0.07
_RECENT_POSTS = 40


def members() -> dict[str, str]:
    """Return names by account id, from the most followed to the least."""
    names = list(product(phrases.FIRST_NAMES, phrases.LAST_NAMES))
    chosen = Random(_SEED).sample(names, MEMBER_COUNT - 2)
    others = {f"{first}_{last}".lower(): f"{first} {last}" for first, last in chosen}
    return {STAR: "Harbour Radio", **others, READER: "Asha Merriweather"}


def accounts() -> Iterator[Row]:
    return ({"id": handle, "name": name} for handle, name in members().items())


def follows(*, fans: int) -> Iterator[Row]:
    """Fans follow the star and do nothing else."""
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


def posts(*, until: datetime) -> Iterator[Row]:
    random = Random(_SEED)
    handles = list(members())
    activity = [rank**-0.5 for rank in range(1, len(handles) + 1)]
    times = sorted(until - _HISTORY * random.random() for _ in range(POST_COUNT))
    originals: list[Row] = []
    reposted = set()
    for number, time in enumerate(times, 1):
        author = random.choices(handles, activity)[0]
        row = {"id": f"{POST_PREFIX}{number}", "author": author, "created_at": time.isoformat()}
        others = [post["id"] for post in originals[-_RECENT_POSTS:] if post["author"] != author]
        target = random.choice(others) if others else None
        roll = random.random()
        if target and roll < _REPLY_SHARE:
            row |= {"reply_to": target, "content": _say(phrases.REPLIES, random)}
        elif target and roll < _REPLY_SHARE + _REPOST_SHARE and (author, target) not in reposted:
            row["repost_of"] = target
            reposted.add((author, target))
        else:
            row["content"] = _say(phrases.POSTS, random)
            originals.append(row)
        yield row


def _say(templates: tuple[str, ...], random: Random) -> str:
    words = {slot: random.choice(choices) for slot, choices in phrases.WORDS.items()}
    return random.choice(templates).format_map(words)
