"""A round of the community's posts, replies, reposts and likes, as rows for the importer.

A round uses a seventh of the texts, so the eighth round repeats those of the first.
"""

import re
from datetime import datetime, timedelta
from random import Random

from feedsite.demo import community, conversations, phrases, pictures
from feedsite.demo.community import GROUPS, PRIVATE_GROUP, READER, STAR, Row
from feedsite.demo.conversations import Line

IN_TEXTS = 7
ID_PATTERN = "^demo-[0-9]+(-[0-9]+)?$"
"""Matches a generated post's external id. Its first number is the round's."""

_LIKE_CHANCE = 0.4
"""For a member who has the post's topic as its taste. Others do not like it."""
_STAR_LIKE_CHANCE = 0.025
_REPOSTS_PER_LIKE = 0.03
_TAG_CHANCE = 0.5
_LONGEST_WAIT = timedelta(minutes=80)


class Round:
    """`posts` and `likes` hold its rows. With a `trend`, many posts get their topic's nth tag."""

    def __init__(
        self, number: int, *, start: datetime, end: datetime, trend: int | None, site_url: str
    ) -> None:
        self.posts: list[Row] = []
        self.likes: list[Row] = []
        self._number, self._end, self._site_url = number, end, site_url
        self._random = Random(number)
        for source, lines in conversations.by_source().items():
            # A new demo's latest round has each file's first line.
            for index in range((-1 - number) % IN_TEXTS, len(lines), IN_TEXTS):
                self._converse(
                    source, index, start + (end - start) * self._random.uniform(0, 0.9), trend
                )

    def _converse(self, source: str, index: int, time: datetime, trend: int | None) -> None:
        line = conversations.by_source()[source][index]
        topic, authors = _topic_and_authors(source)
        author = authors[index % len(authors)]
        is_open = source != PRIVATE_GROUP and author not in community.private_members()
        followers = community.followers()[source if source in GROUPS else author]
        audience = [one for one in (community.tastes() if is_open else followers) if one != author]
        interested = [one for one in audience if topic in (None, community.tastes()[one])]
        # What a private account writes under a post would be hidden from most of its readers.
        circle = [one for one in interested if one not in (READER, *community.private_members())]
        friend, *others = self._random.sample(circle, len(circle))

        text = line.text.replace("@friend", f"@{friend}")
        if trend is not None and source in phrases.TAGS and self._random.random() < _TAG_CHANCE:
            tags = phrases.TAGS[source]
            text += f" #{tags[trend % len(tags)]}"
        post = self._add(author, text, time, **({"to": [source]} if source in GROUPS else {}))
        self._answer(post, line, [friend, *others], answered=None, may_quote=is_open)

        appeal = self._random.lognormvariate(0, 0.4) * (1.5 if "media" in post else 1)
        chance = appeal * (_LIKE_CHANCE if topic else _STAR_LIKE_CHANCE)
        for member in interested:
            if self._random.random() < chance:
                self._like(post, member, may_repost=is_open and member in circle)

    def _answer(
        self, post: Row, line: Line, speakers: list[str], *, answered: str | None, may_quote: bool
    ) -> None:
        """Add the answers to a post. The member whom it answered writes the first of them."""
        for answer in line.answers:
            if answered is None:
                speakers.append(speakers.pop(0))
            author, answered = answered or speakers[-1], None
            text = answer.text.removeprefix("> ")
            link = "quote_of" if may_quote and text != answer.text else "reply_to"
            added = self._add(author, text, self._soon_after(post), **{link: post["id"]})
            self._answer(added, answer, speakers, answered=post["author"], may_quote=may_quote)
            if self._random.random() < _LIKE_CHANCE:
                self._like(added, post["author"], may_repost=False)

    def _like(self, post: Row, member: str, *, may_repost: bool) -> None:
        time = self._soon_after(post)
        self.likes.append({"account": member, "post": post["id"], "created_at": time.isoformat()})
        if may_repost and self._random.random() < _REPOSTS_PER_LIKE:
            self._add(member, "", time, repost_of=post["id"])

    def _add(self, author: str, text: str, time: datetime, **fields: object) -> Row:
        content = text.removeprefix("picture: ")
        post: Row = {
            "id": f"demo-{self._number}-{len(self.posts)}",
            "author": author,
            "content": content,
            "created_at": time.isoformat(),
            "mentions": re.findall(r"@(\w+)", content),
            **fields,
        }
        if content != text:
            url = f"{self._site_url}/demo/pictures/{self._random.randrange(10_000)}.svg"
            size = {"width": pictures.WIDTH, "height": pictures.HEIGHT}
            post["media"] = [{"url": url, "alt": phrases.PICTURE_ALT, **size}]
            post["data"] = {"place": self._random.choice(phrases.VIEWPOINTS)}
        if "Edit:" in content:
            post["edited_at"] = self._soon_after(post).isoformat()
        self.posts.append(post)
        return post

    def _soon_after(self, post: Row) -> datetime:
        time = datetime.fromisoformat(post["created_at"])
        longest = min(_LONGEST_WAIT, (self._end - time) / 2)
        return time + longest * self._random.uniform(0.05, 1)


def number_of(external_id: str) -> int:
    return int(external_id.split("-")[1])


def _topic_and_authors(source: str) -> tuple[str | None, list[str]]:
    if source in GROUPS:
        return GROUPS[source].topic, community.group_members(source)
    if source in (READER, STAR):
        return community.tastes().get(source), [source]
    return source, community.fond_of(source)
