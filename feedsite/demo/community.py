"""Who is in the demo's community, as rows for the importer. It is the same every time."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import cache
from itertools import cycle, product
from random import Random
from typing import Any, NamedTuple

from feedsite.demo import phrases

Row = dict[str, Any]

READER = "asha"
STAR = "harbour_radio"
PRIVATE_GROUP = "secret_book_club"
MEMBER_COUNT = 200
TOPICS = tuple(phrases.HABITS)

_SEED = 1
_GROUP_SIZE = 18
_FOLLOW_HISTORY = timedelta(days=30)


class Group(NamedTuple):
    name: str
    topic: str
    bio: str


GROUPS = {
    "bread_club": Group("Bread Club", "cooking", "Flour, water, salt and moral support."),
    "hill_walkers": Group("Hill Walkers", "outdoors", "A walk a week, at the slowest one's pace."),
    "code_and_coffee": Group("Code and Coffee", "coding", "Bring a laptop and a problem."),
    PRIVATE_GROUP: Group("Secret Book Club", "books", "One book a month, with spoilers."),
}


@cache
def members() -> dict[str, str]:
    """Return names by account id, from the most followed to the least. Groups are not members."""
    names = list(product(phrases.FIRST_NAMES, phrases.LAST_NAMES))
    chosen = Random(_SEED).sample(names, MEMBER_COUNT - 2)
    others = {f"{first}_{last}".lower(): f"{first} {last}" for first, last in chosen}
    return {STAR: "Harbour Radio", **others, READER: "Asha Merriweather"}


@cache
def tastes() -> dict[str, str]:
    """Return the topic that each member writes about and likes most. STAR has none."""
    return dict(zip(list(members())[1:], cycle(TOPICS))) | {READER: "outdoors"}


def fond_of(topic: str) -> list[str]:
    """Return the members with this taste, apart from READER, whose posts are her own."""
    return [handle for handle, taste in tastes().items() if taste == topic and handle != READER]


def private_members() -> list[str]:
    return list(members())[20:60:5]


def group_members(group: str) -> list[str]:
    """The first is an admin."""
    joined = fond_of(GROUPS[group].topic)[:_GROUP_SIZE]
    return [*joined, READER] if group in (PRIVATE_GROUP, "hill_walkers") else joined


@cache
def followers() -> dict[str, list[str]]:
    """Return each account's followers. Members mostly follow those who share their taste."""
    random = Random(_SEED)
    people = list(tastes())
    popularity = {handle: rank**-0.5 for rank, handle in enumerate(people, 1)} | {READER: 0.3}
    found: dict[str, list[str]] = {handle: [] for handle in people}
    for follower, taste in tastes().items():
        weights = [popularity[one] * (12 if tastes()[one] == taste else 1) for one in people]
        picks = 80 if follower == READER else random.randint(15, 45)
        for followee in dict.fromkeys(random.choices(people, weights, k=picks)):
            if followee != follower:
                found[followee].append(follower)
    return found | {STAR: people} | {group: group_members(group) for group in GROUPS}


def accounts() -> Iterator[Row]:
    bios = {STAR: phrases.STAR_BIO, READER: "Map maker who knows where the good benches are."}
    for topic, habits in phrases.HABITS.items():
        for handle, job, habit in zip(fond_of(topic), cycle(phrases.JOBS), cycle(habits)):
            bios[handle] = f"{job} who {habit}."
    private = {*private_members(), PRIVATE_GROUP}
    profiles = [(handle, name, bios[handle], "person") for handle, name in members().items()]
    profiles += [(handle, group.name, group.bio, "group") for handle, group in GROUPS.items()]
    for handle, name, bio, kind in profiles:
        row = {"id": handle, "name": name, "kind": kind, "private": handle in private}
        yield row | {"data": {"bio": bio}}


def follows(*, until: datetime) -> Iterator[Row]:
    random = Random(_SEED)
    for followee, its_followers in followers().items():
        for follower in its_followers:
            time = until - _FOLLOW_HISTORY * random.random()
            yield {"follower": follower, "followee": followee, "created_at": time.isoformat()}


def fans(count: int, *, until: datetime) -> Iterator[Row]:
    """Fans are accounts that follow STAR, the pulled author, and do nothing else."""
    time = (until - _FOLLOW_HISTORY).isoformat()
    for number in range(1, count + 1):
        yield {"follower": f"listener_{number}", "followee": STAR, "created_at": time}


def admins() -> Iterator[Row]:
    for group in GROUPS:
        yield {"group": group, "account": group_members(group)[0]}
    yield {"group": PRIVATE_GROUP, "account": READER}


def requests() -> Iterator[tuple[str, str]]:
    """Yield who asks to follow whom: two for each private account, and for the private group."""
    topics = {handle: tastes()[handle] for handle in private_members()}
    for followee, topic in (topics | {PRIVATE_GROUP: GROUPS[PRIVATE_GROUP].topic}).items():
        strangers = [one for one in fond_of(topic) if one not in (followee, *followers()[followee])]
        for follower in strangers[:2]:
            yield follower, followee


def photo_posts(*, until: datetime) -> Iterator[tuple[str, str, tuple[int, ...], datetime]]:
    """Yield the author, text, pictures and time of each post whose pictures are uploaded."""
    authors = [STAR, fond_of("outdoors")[0]]
    for index, (content, numbers) in enumerate(phrases.PHOTO_POSTS.items()):
        yield authors[index], content, numbers, until - timedelta(minutes=5 + 45 * index)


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
