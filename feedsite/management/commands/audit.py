from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from accounts.models import Account
from core.outages import Outage
from feeds.audit import Comparison, compare_lists, why_unchecked
from posts.audit import (
    Miscount,
    WrongEntries,
    miscounted_accounts,
    miscounted_posts,
    miscounted_timelines,
    wrong_entries,
)

BATCH_SIZE = 200


class Command(BaseCommand):
    help = (
        "Compare cached feeds, counters and groups' timelines with the posts and follows. "
        "Exits with 1 on a difference, or if the feeds cannot be checked."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--repair", action="store_true", help="repair the differences")

    def handle(self, *, repair: bool, **options: Any) -> None:
        self.accounts = self.lists = differences = 0
        try:
            for difference in self._differences():
                differences += 1
                self.stdout.write(f"{difference}.")
                if repair:
                    difference.repair()
            unchecked = why_unchecked()
        except Outage as error:
            raise CommandError(f"Redis cannot be read: {error}") from None
        summary = (
            f"Checked {self.lists:,} cached lists and the counters of {self.accounts:,} accounts "
            f"and all posts: {differences:,} differences"
        )
        if differences and not repair:
            raise CommandError(f"{summary}. Run again with --repair to repair them.")
        self.stdout.write(f"{summary}, repaired." if differences else f"{summary}.")
        if unchecked:
            raise CommandError(
                f"The cached lists could not be checked in full: {unchecked}. "
                "Check that the scheduler and a worker are running, and read their logs."
            )

    def _differences(self) -> Iterator[Comparison | Miscount | WrongEntries]:
        # First, because the lists are compared with the entries.
        yield from wrong_entries()
        yield from miscounted_timelines()
        ids = Account.objects.order_by("id").values_list("id", flat=True)
        batch = [0]
        while batch := list(ids.filter(id__gt=batch[-1])[:BATCH_SIZE]):
            self.accounts += len(batch)
            yield from miscounted_accounts(batch)
            for comparison in compare_lists(batch):
                self.lists += 1
                if comparison.missing:
                    yield comparison
        yield from miscounted_posts()
