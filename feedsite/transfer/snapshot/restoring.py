"""Reading an export into an empty site.

It is one transaction, because half a site would show posts whose blocks were still to come.
"""

import shutil
from collections import Counter
from collections.abc import Callable
from datetime import timedelta
from pathlib import Path

from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, transaction
from django.utils import timezone

from accounts.erased import hash_handles
from accounts.models import Account
from core import ids, outbox
from core.models import Job
from feeds import actions as feeds
from feedsite.transfer.batch import copying, execute, fetch
from feedsite.transfer.snapshot import manifest
from feedsite.transfer.snapshot.exporting import site_matches
from feedsite.transfer.snapshot.manifest import Manifest, Refused
from feedsite.transfer.snapshot.tables import (
    ACCOUNTS,
    ONE_OBJECT_A_LINE,
    TABLES,
    Table,
    create_names,
)
from feedsite.transfer.upkeep import Upkeep
from posts.actions import hash_external_ids
from posts.media.upkeep import review_all
from posts.queries import ON_TIMELINE
from posts.word_search import fill_words
from ranking import affinity

MAX_CLOCK_LAG = timedelta(minutes=10)

_NAMES = """
    SELECT nextval(pg_get_serial_sequence('accounts_account', 'id'))::int, line->>'id' COLLATE "C"
    FROM lines ORDER BY number
"""
_ERASING = "SELECT id FROM lines JOIN names ON name = line->>'id' WHERE line->>'erasing' = 'true'"
_COUNT_FOR_ACCOUNTS = f"""
    UPDATE accounts_account
    SET following_count = following, follower_count = followers, post_count = posts
    FROM (
        SELECT account, sum(following), sum(followers), sum(posts) FROM (
            SELECT follower_id, count(*), 0, 0 FROM social_follow GROUP BY 1
            UNION ALL SELECT followee_id, 0, count(*), 0 FROM social_follow GROUP BY 1
            UNION ALL SELECT author_id, 0, 0, count(*) FROM posts_post
                WHERE {ON_TIMELINE} GROUP BY 1
        ) parts (account, following, followers, posts) GROUP BY 1
    ) counted (account, following, followers, posts)
    WHERE id = account
"""
_COUNT_FOR_POSTS = """
    INSERT INTO posts_counter (post_id, shard, likes, replies, reposts)
    SELECT post, 0, sum(likes), sum(replies), sum(reposts) FROM (
        SELECT post_id, count(*), 0, 0 FROM posts_like GROUP BY 1
        UNION ALL
        SELECT coalesce(reply_to_id, repost_of_id), 0, count(reply_to_id), count(repost_of_id)
        FROM posts_post WHERE deleted_at IS NULL GROUP BY 1
    ) parts (post, likes, replies, reposts) WHERE post IS NOT NULL GROUP BY 1 ORDER BY 1
"""


class Restorer:
    """Making one checks the folder and the site, and writes nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self.entries: Manifest = manifest.read_checked(folder)
        self.is_done = not _site_is_empty()
        if self.is_done and not site_matches(self.entries):
            raise _occupied()

    def run(self, *, on_file: Callable[[Path], object]) -> None:
        written = Counter({table.sql_name: self.entries[table.file].rows for table in TABLES})
        with transaction.atomic():
            # Readers pass. Every write needs an account, so none can begin until this has ended.
            execute("LOCK TABLE accounts_account IN EXCLUSIVE MODE")
            if not _site_is_empty():
                raise _occupied()
            execute("SET LOCAL work_mem = '32MB'")
            for table in TABLES:
                _load(table, self._folder / table.file, keys=self.entries[table.file].columns)
                on_file(self._folder / table.file)
            fill_words()
            _hash_erased_ids()
            if "secret" not in self.entries["media_files.jsonl"].columns:
                review_all()  # Their keys can be guessed, and their headers may be wrong.
            execute(_COUNT_FOR_ACCOUNTS)
            written["posts_counter"] = execute(_COUNT_FOR_POSTS)
            others = [table.model for table in TABLES if table is not ACCOUNTS]
            for reset in connection.ops.sequence_reset_sql(no_style(), others):
                execute(reset)
            # Statistics commit with the rows, so no reader plans for tables that were empty.
            upkeep = Upkeep()
            upkeep.note(written)
            latest = _latest_id()
            affinity.note_changed_past()
            feeds.rebalance_authors()
            feeds.raise_generation()
            ids.skip_past(latest)
        upkeep.finish()


def _site_is_empty() -> bool:
    return not any(table.model._default_manager.exists() for table in TABLES)


def _occupied() -> Refused:
    return Refused(
        "This site holds other data. An export keeps its ids, so it can go only into an empty site."
    )


def _load(table: Table, path: Path, *, keys: list[str]) -> None:
    columns = [column for column in table.columns if column.key in keys]
    stored = {name: sql for column in columns for name, sql in column.stored.items()}
    shape = ", ".join(f'"{column.key}" {column.json_type}' for column in columns)
    execute("CREATE TEMPORARY TABLE lines (number bigint GENERATED ALWAYS AS IDENTITY, line json)")
    try:
        with (
            path.open("rb") as file,
            copying(f"COPY lines (line) FROM STDIN {ONE_OBJECT_A_LINE}") as lines,
        ):
            shutil.copyfileobj(file, lines)
        if table is ACCOUNTS:
            create_names(_NAMES)
            for (account,) in fetch(_ERASING):
                outbox.record(outbox.Kind.ERASE_ACCOUNT, account)
        execute(
            f"""
            INSERT INTO {table.sql_name} ({", ".join(map(connection.ops.quote_name, stored))})
            SELECT {", ".join(stored.values())} FROM lines, json_to_record(line) AS r({shape})
            """
        )
    except (DataError, IntegrityError) as error:
        raise Refused(f"{path} is not as an export writes it: {error}") from None
    execute("DROP TABLE lines")


def _hash_erased_ids() -> None:
    """An earlier release's export holds them as they were."""
    erasing = Job.objects.filter(kind=outbox.Kind.ERASE_ACCOUNT).values("subject")
    finished = Account.objects.exclude(erased_at=None).exclude(id__in=erasing)
    accounts = list(finished.values_list("id", flat=True))
    hash_handles(accounts)
    hash_external_ids(accounts)


def _latest_id() -> int:
    ordered = (table.sql_name for table in TABLES if "since" in table.keys)
    maxima = ", ".join(f"(SELECT max(since) FROM {table})" for table in ordered)
    [(latest,)] = fetch(f"SELECT greatest(0, (SELECT max(id) FROM posts_post), {maxima})")
    if ids.time_of(latest) > timezone.now() + MAX_CLOCK_LAG:
        raise Refused(
            f"The export reaches {ids.time_of(latest):%Y-%m-%d %H:%M} UTC, which is in the future. "
            "Is this machine's clock right?"
        )
    return int(latest)
