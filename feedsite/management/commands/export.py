from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from accounts.site_export import Table
from feedsite.transfer.failures import as_command_errors
from feedsite.transfer.snapshot.exporting import export
from feedsite.transfer.snapshot.manifest import Entry


class Command(BaseCommand):
    help = "Write a snapshot of the whole site into a folder that `import` can read."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("folder", type=Path, metavar="DIR", help="a new or empty folder")

    def handle(self, *, folder: Path, **options: Any) -> None:
        def show(table: Table, entry: Entry) -> None:
            self.stdout.write(f"{table.name}: {entry.rows:,} exported")

        with as_command_errors(folder):
            export(folder, on_file=show)
