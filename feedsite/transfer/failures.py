"""Turns the errors that stop an import or an export into a message and an exit status."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management.base import CommandError
from django.db import OperationalError

from feedsite.transfer.snapshot.manifest import Refused
from feedsite.transfer.source import UnreadableFile


@contextmanager
def as_command_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except Refused as error:
        raise CommandError(str(error)) from None
    except UnreadableFile as error:
        raise CommandError(f"{path}: {error}") from None
    except OSError as error:
        raise CommandError(f"{error.filename or path}: {error.strerror}.") from None
    except OperationalError as error:
        raise CommandError(f"PostgreSQL: {error}\nIt is safe to run this again.") from None
    except KeyboardInterrupt:
        raise CommandError("Interrupted. Run it again to finish.", returncode=130) from None
