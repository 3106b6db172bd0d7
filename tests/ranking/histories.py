"""Synthetic histories with a preference that a model can learn, and helpers that load them."""

import csv
import io
import json
import random
import time

from feedsite.transfer.engagement_log import COLUMNS, EngagementLog
from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS

PEOPLE = [f"person{number}" for number in range(12)]
START = 1_700_000_000


def loyal_rows(count, *, start=START):
    """Return a log in which a post comes every ten minutes and each viewer likes one author."""
    rng = random.Random(1)
    rows = []
    for post in range(count):
        author, posted_at = rng.randrange(len(PEOPLE)), start + post * 600
        at = posted_at + rng.randrange(1, 20_000)
        rows.append((PEOPLE[author - 1], PEOPLE[author], f"p{post}", posted_at, at, "like"))
    return rows


def circle_rows(count, *, start=START):
    """Return a log in which each post, whoever wrote it, is liked by one circle of three people."""
    rng = random.Random(1)
    rows = []
    for post in range(count):
        circle, posted_at = rng.randrange(4), start + post * 600
        first_at = posted_at + rng.randrange(1, 9_000)
        for step, viewer in enumerate(rng.sample(PEOPLE[circle::4], 3)):
            rows.append((viewer, "writer", f"p{post}", posted_at, first_at + step * 200, "like"))
    return rows


def as_csv(rows):
    text = io.StringIO()
    csv.writer(text).writerows([COLUMNS.required, *rows])
    return text.getvalue()


def history_of(rows):
    return EngagementLog(io.BufferedReader(io.BytesIO(as_csv(rows).encode()))).history()


def import_rows(kind, *rows):
    importer = Importer(KINDS[kind]())
    importer.run(io.BufferedReader(io.BytesIO("\n".join(map(json.dumps, rows)).encode())))
    assert importer.tally.added == len(rows)


def import_loyal_site(count):
    """Everyone follows everyone, and the history ends a few hours ago."""
    rows = loyal_rows(count, start=int(time.time()) - count * 600 - 20_000)
    import_rows(
        "follows", *({"follower": a, "followee": b} for a in PEOPLE for b in PEOPLE if a != b)
    )
    import_log(rows)


def import_log(rows):
    posts = {r[2]: {"id": r[2], "author": r[1], "content": "Hi", "created_at": r[3]} for r in rows}
    import_rows("posts", *posts.values())
    import_rows("likes", *({"account": r[0], "post": r[2], "created_at": r[4]} for r in rows))
