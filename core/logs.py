"""Log lines that carry the request's id, and no text or secret of a user."""

import logging
import re
import sys
import threading
import traceback
from contextvars import ContextVar
from copy import copy
from datetime import UTC, datetime
from json import dumps
from typing import Any

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

# These errors are about servers and code. The message of any other may quote a user's input.
_QUOTABLE = {
    *("AttributeError", "ImportError", "ImproperlyConfigured", "InterfaceError", "KombuError"),
    *("NameError", "OperationalError", "OSError", "Outage", "RedisError", "ScorerError"),
}
_UPLOAD_URL = re.compile(r"(?<=/uploads/)\S+")


class JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        return dumps(_fields(record))


class TextFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        fields = _fields(record)
        line = "{} {} {}: {}".format(*map(fields.pop, ("time", "level", "logger", "message")))
        trace = fields.pop("traceback", "")
        rest = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{line}{rest}\n{trace}".rstrip()


FORMATS = {"json": JsonFormatter, "text": TextFormatter}


def configuration(style: str) -> dict[str, Any]:
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {style: {"()": FORMATS[style]}},
        "handlers": {"stderr": {"class": "logging.StreamHandler", "formatter": style}},
        "root": {"handlers": ["stderr"], "level": "WARNING"},
        "loggers": {
            "django": {"handlers": [], "level": "WARNING"},
            "django.request": {"level": "ERROR"},
            "feedsite.access": {"level": "INFO"},
        },
    }


def capture_unhandled() -> None:
    """Log the warnings and crashes that Python would print in its own way."""

    def crashed(error: BaseException | None) -> None:
        logging.getLogger(__name__).critical("An error was not handled", exc_info=error)

    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: crashed(error)
    threading.excepthook = lambda crash: crashed(crash.exc_value)


def _fields(record: logging.LogRecord) -> dict[str, Any]:
    error = record.exc_info[1] if record.exc_info else None
    # Further lines are a database's details, or a traceback that granian has made into text.
    message, *further = _message(record, error).split("\n")
    frames = "\n".join(line for line in further if line.startswith('  File "'))
    fields = {
        "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
        "level": record.levelname,
        "logger": record.name,
        "message": _UPLOAD_URL.sub("…", message),
        "request_id": request_id.get(),
        **getattr(record, "fields", {}),
        "traceback": _trace(error) if error else frames,
    }
    return {name: value for name, value in fields.items() if value not in (None, "")}


def _message(record: logging.LogRecord, error: BaseException | None) -> str:
    record = copy(record)
    if isinstance(record.args, tuple):
        record.args = tuple(
            describe_error(a) if isinstance(a, Exception) else a for a in record.args
        )
    elif record.args and error and "exc" in record.args:  # Celery's repr of a task's error.
        record.args = {**record.args, "exc": describe_error(error)}
    return record.getMessage()


def _trace(error: BaseException | None) -> str:
    """Return the frames and descriptions of an error and its causes, the first cause first."""
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.insert(0, error)
        error = error.__cause__ or error.__context__
    return "\n".join(
        "".join(traceback.format_tb(link.__traceback__)) + describe_error(link).partition("\n")[0]
        for link in chain
    )


def describe_error(error: BaseException) -> str:
    """Describe an error without quoting any text or secret of a user."""
    name = type(error).__name__
    if diagnosis := getattr(error, "diag", None):  # psycopg's
        facts = diagnosis.sqlstate, diagnosis.table_name, diagnosis.constraint_name
        return " ".join(filter(None, [name, *facts]))
    if _QUOTABLE.isdisjoint(kind.__name__ for kind in type(error).__mro__):
        return name
    return f"{name}: {error}"
