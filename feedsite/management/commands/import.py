# ruff: noqa: N999 (Django names the command after the file)
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from feedsite.transfer import options
from feedsite.transfer.batch import Refusal, Tally
from feedsite.transfer.dry_run import temporary_tables
from feedsite.transfer.failures import as_command_errors
from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS
from feedsite.transfer.options import ReadOptions
from feedsite.transfer.snapshot.restoring import Restorer

_KINDS = ", ".join(KINDS)


class Command(BaseCommand):
    help = (
        "Imports one kind of data from a file, or a whole export into an empty site. "
        "Safe to interrupt and to run again."
    )
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("what", metavar="KIND|DIR", help=f"one of {_KINDS}; or the folder of an export")
        add("file", metavar="FILE", type=Path, nargs="?", help="CSV, TSV or JSON Lines, or gzip")
        add("--dry-run", action="store_true", help="check, and write nothing")
        options.add_arguments(parser)

    def handle(self, *, what: str, file: Path | None, dry_run: bool, **arguments: Any) -> None:
        if file and what in KINDS:
            with as_command_errors(file):
                given = options.from_arguments(arguments, KINDS[what].columns)
                self._import_file(what, file, given, dry_run=dry_run)
        elif not file and Path(what).is_dir():
            if options.are_given(arguments):
                raise CommandError("The folder of an export takes no option but --dry-run.")
            with as_command_errors(Path(what)):
                self._import_folder(Path(what), dry_run=dry_run)
        else:
            raise CommandError(f"Name the folder of an export, or a kind ({_KINDS}) and a file.")

    def _import_file(self, name: str, file: Path, given: ReadOptions, *, dry_run: bool) -> None:
        kind = KINDS[name]()
        with (
            file.open("rb") as source,
            temporary_tables(kind.reads) if dry_run else nullcontext(),
            _progress_bar(name, size=file.stat().st_size if source.seekable() else 0) as bar,
        ):

            def show(refusals: list[Refusal]) -> None:
                if refusals:
                    bar.clear()
                    self.stderr.write("\n".join(map(str, refusals)))
                if not bar.disable:
                    bar.update(source.tell() - bar.n)

            importer = Importer(kind, on_batch=show)
            try:
                importer.run(source, given)
            finally:
                bar.close()
                self._summarize(name, importer.tally, dry_run=dry_run)
                if created := importer.tally.accounts_created:
                    self.stdout.write(f"Accounts created: {created:,}")
                if importer.unknown_columns:
                    self.stdout.write(f"Columns not read: {', '.join(importer.unknown_columns)}")
        if importer.tally.refused:
            rest = "Nothing was written." if dry_run else "The rest are imported."
            raise CommandError(f"Some rows were refused. {rest}")

    def _import_folder(self, folder: Path, *, dry_run: bool) -> None:
        restorer = Restorer(folder)
        if not restorer.is_done and not dry_run:
            size = sum((folder / table.file).stat().st_size for table in restorer.tables)
            with _progress_bar(folder.name, size=size) as bar:
                restorer.run(on_file=lambda path: bar.update(path.stat().st_size))
        for table in restorer.tables:
            rows = restorer.entries[table.file].rows
            tally = Tally(present=rows) if restorer.is_done else Tally(added=rows)
            self._summarize(table.name, tally, dry_run=dry_run)

    def _summarize(self, name: str, tally: Tally, *, dry_run: bool) -> None:
        self.stdout.write(f"{name}: {tally}{' (dry run)' if dry_run else ''}")


def _progress_bar(name: str, *, size: int) -> "tqdm[Any]":
    """Return a bar that shows on a terminal, unless the source is a pipe and so has no size."""
    hidden = None if size else True
    return tqdm(desc=name, total=size, unit="B", unit_scale=True, leave=False, disable=hidden)
