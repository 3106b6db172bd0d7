# ruff: noqa: N999 (Django names the command after the file)
import io
import os
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import OperationalError
from tqdm import tqdm

from feedsite.transfer.importer import Importer
from feedsite.transfer.kinds import KINDS
from feedsite.transfer.source import UnreadableFile
from feedsite.transfer.tally import Refusal


class Command(BaseCommand):
    help = "Imports one kind of data from a file. Safe to interrupt and to run again."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("kind", choices=KINDS)
        parser.add_argument("file", type=Path, help="CSV, TSV or JSON Lines, gzipped or not")

    def handle(self, *, kind: str, file: Path, **options: Any) -> None:
        with _open(file) as source, _progress_bar(source, kind) as bar:

            def show(refusals: list[Refusal]) -> None:
                if refusals:
                    bar.clear()
                    self.stderr.write("\n".join(map(str, refusals)))
                if not bar.disable:
                    bar.update(source.tell() - bar.n)

            importer = Importer(KINDS[kind](), on_batch=show)
            try:
                importer.run(source)
            except UnreadableFile as error:
                raise CommandError(f"{file}: {error}") from None
            except OperationalError as error:
                raise CommandError(f"PostgreSQL: {error}\nIt is safe to run this again.") from None
            except KeyboardInterrupt:
                raise CommandError("Interrupted. Run it again to finish.", returncode=130) from None
            finally:
                bar.close()
                self.stdout.write(f"{kind}: {importer.tally}")
        if importer.tally.refused:
            raise CommandError("Some rows were refused. The rest are imported.")


def _open(file: Path) -> io.BufferedReader:
    try:
        return file.open("rb")
    except OSError as error:
        raise CommandError(f"{file}: {error.strerror}.") from None


def _progress_bar(source: io.BufferedReader, kind: str) -> "tqdm[Any]":
    """Return a bar that shows on a terminal, unless the source is a pipe and so has no size."""
    size = os.fstat(source.fileno()).st_size
    hidden = None if source.seekable() else True
    return tqdm(desc=kind, total=size, unit="B", unit_scale=True, leave=False, disable=hidden)
