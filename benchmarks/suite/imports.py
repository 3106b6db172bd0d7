"""Imports against a bare COPY of the same rows into a table with the same indexes."""

import csv
import logging
import os
import re
import shutil
import subprocess
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import islice
from pathlib import Path
from random import Random

import psutil
import psycopg

from benchmarks.checks import expect
from benchmarks.driver import Driver
from benchmarks.figures import Figure, Rival, Target
from benchmarks.model import Edge, read_edges
from benchmarks.run import Run
from feedsite.local.supervision import python_module

FOLLOWS = 1_000_000
"""Generated, unless `--graphs` gives real ones: then the biggest file is used."""
FOLLOWS_EACH = 20
POSTS = 300_000
LIKES = 600_000
WORDS = 20_000
WORDS_PER_POST = 15
REPOST_SHARE = 0.1

_TABLES = {"follows": "social_follow", "posts": "posts_post", "likes": "posts_like"}
_START = datetime(2020, 1, 1, tzinfo=UTC)

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Cost:
    seconds: float
    """For the whole command, with its start-up and its final vacuum."""
    megabytes: float
    summary: str


def measure(run: Run) -> Iterator[Figure]:
    tenth, whole, bare = {}, {}, {}
    with run.new_site() as driver:
        for kind, file in _files(run, driver, divisor=10):
            tenth[kind] = _import(driver, kind, file)
    with run.new_site() as driver:
        for kind, file in _files(run, driver, divisor=1):
            whole[kind] = _import(driver, kind, file)
            bare[kind] = _bare_copy(driver, _TABLES[kind], imported=whole[kind])
        driver.audit(live_feeds=0)
        exported = _run(driver, "export", driver.scratch / "export")
        with run.new_site() as empty:
            restored = _run(empty, "import", driver.scratch / "export")
            _run(empty, "export", empty.scratch / "export")
            first, second = (d.scratch / "export" / "manifest.json" for d in (driver, empty))
            expect(first.read_text() == second.read_text(), "The second export is different.")

    for kind, cost in whole.items():
        seconds, megabytes, small = cost.seconds, cost.megabytes, tenth[kind]
        yield Figure(f"{kind}: rows added", _added(cost))
        yield Figure(f"{kind}: s", seconds, Rival("bare COPY", bare[kind]), Target("at most", 3))
        yield Figure(f"{kind}: s", seconds, Rival("a tenth", small.seconds), Target("at most", 12))
        yield Figure(f"{kind}: peak MB", megabytes, target=Target("at most", 300))
        yield Figure(f"{kind}: peak MB", megabytes, Rival("a tenth", small.megabytes))
    for name, cost in (("export of all that", exported), ("import of the export", restored)):
        yield Figure(f"{name}: s", cost.seconds)
        yield Figure(f"{name}: peak MB", cost.megabytes, target=Target("at most", 300))


def _files(run: Run, driver: Driver, *, divisor: int) -> Iterator[tuple[str, Path]]:
    random, file = driver.random, driver.scratch / "rows.csv"
    graph = max(run.graphs.iterdir(), key=os.path.getsize) if run.graphs else None
    edges = list(read_edges(graph) if graph else _edges(run.scaled(FOLLOWS), random))
    del edges[len(edges) // divisor :]
    original_file = graph if divisor == 1 else None
    yield "follows", original_file or _write(file, "follower,followee", edges)

    names = sorted({name for edge in edges for name in edge})
    posts, likes = run.scaled(POSTS) // divisor, run.scaled(LIKES) // divisor
    rows = islice(_posts(names, random), posts)
    yield "posts", _write(file, "id,author,content,created_at,repost_of", rows)
    liked = (number * posts // likes for number in range(likes))
    acts = ((random.choice(names), post, _time(post + 1)) for post in liked)
    yield "likes", _write(file, "account,post,created_at", acts)


def _edges(count: int, random: Random) -> Iterator[Edge]:
    accounts = count // FOLLOWS_EACH
    for number in range(count):
        yield f"user{number // FOLLOWS_EACH}", f"user{random.randrange(accounts)}"


def _posts(names: Sequence[str], random: Random) -> Iterator[Sequence[object]]:
    """Yield one post for each second, forever. The nth most common word has a weight near 1/n."""
    number = original = 0
    reposters: set[str] = set()  # A second repost by one of them would be skipped.
    while True:
        author = random.choice(names)
        if number and random.random() < REPOST_SHARE and author not in reposters:
            yield number, author, "", _time(number), original
            reposters.add(author)
        else:
            words = (f"word{int(WORDS ** random.random())}" for _ in range(WORDS_PER_POST))
            yield number, author, " ".join(words), _time(number), None
            original, reposters = number, set()
        number += 1


def _time(second: int) -> str:
    return (_START + timedelta(seconds=second)).isoformat()


def _write(file: Path, header: str, rows: Iterable[Sequence[object]]) -> Path:
    with file.open("w", newline="") as lines:
        lines.write(f"{header}\r\n")
        csv.writer(lines).writerows(rows)
    return file


def _import(driver: Driver, kind: str, file: Path) -> Cost:
    cost = _run(driver, "import", kind, file)
    driver.stores.wait_until_idle()
    return cost


def _run(driver: Driver, *arguments: str | Path) -> Cost:
    command, peak = python_module("feedsite", *map(str, arguments)), 0
    started = time.perf_counter()
    with psutil.Popen(command, env=driver.site.env, stdout=subprocess.PIPE, text=True) as process:
        # The kernel's own peak would count the memory of the process that it was forked from.
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
            time.sleep(0.02)
        cost = Cost(time.perf_counter() - started, peak / 1e6, process.stdout.read())
        expect(process.returncode == 0, f"feedsite {arguments[0]} failed: {cost.summary}")
    logger.info("%s in %.1f s: %s", arguments[0], cost.seconds, cost.summary.partition("\n")[0])
    return cost


def _added(cost: Cost) -> int:
    return int(re.findall(r"([\d,]+) added", cost.summary)[0].replace(",", ""))


def _bare_copy(driver: Driver, table: str, *, imported: Cost) -> float:
    """Time loading the table's finished rows again, in the order in which they were stored."""
    file = driver.scratch / "bare.txt"
    with psycopg.connect(driver.site.env["DATABASE_URL"], autocommit=True) as postgres:
        cursor = postgres.cursor()
        with file.open("wb") as rows, cursor.copy(f"COPY {table} TO STDOUT") as copy:
            rows.writelines(copy)
        cursor.execute(f"CREATE TABLE bare (LIKE {table} INCLUDING ALL)")
        started = time.perf_counter()
        with file.open("rb") as source, cursor.copy("COPY bare FROM STDIN") as copy:
            shutil.copyfileobj(source, copy)
        seconds = time.perf_counter() - started
        expect(cursor.rowcount == _added(imported), f"{table} has {cursor.rowcount:,} rows.")
        cursor.execute("DROP TABLE bare")
    driver.stores.checkpoint()
    return seconds
