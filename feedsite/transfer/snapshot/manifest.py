"""The file that is written last. It lists the other files, with their checksums."""

import hashlib
from pathlib import Path

import msgspec

from accounts.site_export import TABLES, Table

NAME = "manifest.json"
UNFINISHED = "unfinished-export"
"""Marks a folder whose files an export may overwrite. At the end it becomes the manifest."""


class Refused(Exception):
    """The export or import cannot be done safely, and has changed nothing."""


class Entry(msgspec.Struct):
    columns: list[str]
    rows: int
    sha256: str


Manifest = dict[str, Entry]


def write(folder: Path, manifest: Manifest) -> None:
    (folder / UNFINISHED).write_bytes(msgspec.json.format(msgspec.json.encode(manifest)) + b"\n")
    (folder / UNFINISHED).replace(folder / NAME)


def tables_of(manifest: Manifest) -> list[Table]:
    return [table for table in TABLES if table.file in manifest or not table.is_optional]


def read_checked(folder: Path) -> Manifest:
    """Return a folder's manifest, if this release or an earlier one wrote its files."""
    try:
        manifest = msgspec.json.decode((folder / NAME).read_bytes(), type=Manifest)
    except FileNotFoundError:
        raise Refused(f"{folder} has no {NAME}, so it is not a finished export.") from None
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise Refused(f"{folder / NAME} is damaged: {error}.") from None
    tables = tables_of(manifest)
    has_the_files = manifest.keys() == {table.file for table in tables}
    if not (has_the_files and all(t.can_read(manifest[t.file].columns) for t in tables)):
        raise Refused(
            "The export has other files or columns than this version of feedsite knows. "
            "If a later version made it, upgrade first."
        )
    for file, entry in manifest.items():
        with (folder / file).open("rb") as content:
            if hashlib.file_digest(content, "sha256").hexdigest() != entry.sha256:
                raise Refused(f"{folder / file} was cut short or changed after it was exported.")
    return manifest
