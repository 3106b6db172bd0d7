"""Reading settings from the environment, with errors that name the setting and quote no secret."""

import os
import re
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

PREFIX = "FEEDSITE_"
POSTGRES = ("postgres", "postgresql")
REDIS = ("redis", "rediss")
WEB_ADDRESS = re.compile(r"https?://[^\s/?#@]+(/[^\s?#]*)?")
ORIGIN = re.compile(r"\*|[a-z][a-z0-9+.-]*://([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?")
DEFAULT_PORT = re.compile(r"^(http://.*):80$|^(https://.*):443$")
MEMORY_SIZE = re.compile(r"[0-9]{1,9}[mg]b?", re.IGNORECASE)
SWITCH_VALUES = {
    **dict.fromkeys(["on", "true", "yes", "1"], True),
    **dict.fromkeys(["off", "false", "no", "0"], False),
}


def load_data_folder() -> Path:
    """Find the data folder, and let its env file fill in what the environment does not set."""
    folder = Path(text("FEEDSITE_DATA", ".feedsite")).resolve()
    try:
        with (folder / "env").open() as file:
            environ.Env.read_env(file)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise ImproperlyConfigured(
            f"Cannot use {folder} as FEEDSITE_DATA: {error.strerror}."
        ) from None
    return folder


def text(name: str, default: str = "") -> str:
    return os.environ.get(name) or default


def secret(name: str, *, least_bytes: int) -> str:
    """A secret that is long enough, or empty: not every command needs one."""
    value = text(name)
    if "," in value:  # It could never be rotated out through a list.
        raise ImproperlyConfigured(
            f"{name} must be one secret, with no comma. List others in {name}_FALLBACKS."
        )
    return value and _long_enough(value, name, least_bytes)


def secrets(name: str, *, least_bytes: int) -> tuple[str, ...]:
    return tuple(_long_enough(value, f"Each of {name}", least_bytes) for value in _listed(name))


def _long_enough(value: str, name: str, least_bytes: int) -> str:
    if not value.isprintable() or value != value.strip():
        raise ImproperlyConfigured(f"{name} must be printable, with no space or newline at an end.")
    if len(value.encode()) < least_bytes:
        raise ImproperlyConfigured(f"{name} must be at least {least_bytes} bytes long.")
    return value


def _listed(name: str) -> list[str]:
    return list(filter(None, map(str.strip, text(name).split(","))))


def origins(name: str) -> frozenset[str]:
    """Origins as browsers write them."""
    values = [value.lower().removesuffix("/") for value in _listed(name)]
    if not all(map(ORIGIN.fullmatch, values)):
        raise ImproperlyConfigured(
            f"{name} must look like https://app.example.com,http://localhost:3000, or be *."
        )
    return frozenset(DEFAULT_PORT.sub(r"\1\2", value) for value in values)


def url(name: str, schemes: tuple[str, ...], default: str = "") -> str:
    return _checked_url(text(name, default), name, schemes)


def urls(name: str, schemes: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(_checked_url(value, f"Each of {name}", schemes) for value in _listed(name))


def _checked_url(value: str, name: str, schemes: tuple[str, ...]) -> str:
    try:
        parts = urlsplit(value)
        valid = parts.scheme in schemes and parts.port != 0
    except ValueError:
        valid = False
    if value and not valid:
        raise ImproperlyConfigured(
            f"{name} must look like {schemes[0]}://user:password@host:port/database, "
            "with special characters in the password percent-encoded."
        )
    return value


def web_address(name: str, default: str) -> str:
    """A URL that paths can be appended to, or empty."""
    value = text(name, default).rstrip("/")
    if value and not WEB_ADDRESS.fullmatch(value):
        raise ImproperlyConfigured(f"{name} must look like https://host or https://host:port/path.")
    return value


def number(name: str, default: int, *, least: int, most: int = 2**31 - 1) -> int:
    value = text(name, str(default))
    if not (value.isdecimal() and len(value) < 20 and least <= int(value) <= most):
        raise ImproperlyConfigured(
            f"{name} must be a whole number from {least} to {most}, not {value!r}."
        )
    return int(value)


def memory_size(name: str, default: str) -> str:
    """A size as Redis writes it."""
    value = text(name, default)
    if not MEMORY_SIZE.fullmatch(value):
        raise ImproperlyConfigured(f"{name} must look like 512mb or 4gb, not {value!r}.")
    return value


def switch(name: str, default: bool) -> bool:
    value = text(name, str(default))
    if value.lower() not in SWITCH_VALUES:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return SWITCH_VALUES[value.lower()]


def choice(name: str, default: str, *, among: Collection[str]) -> str:
    value = text(name, default)
    if value not in among:
        raise ImproperlyConfigured(f"{name} must be {' or '.join(among)}, not {value!r}.")
    return value


def refuse_misspellings(*, known: Collection[str]) -> None:
    """Refuse a name that is nearly a setting's.

    Others are allowed: Kubernetes adds names such as FEEDSITE_PORT, and an app has its own.
    """
    endings = [name.removeprefix(PREFIX) for name in known if name.startswith(PREFIX)]
    for name in os.environ:
        if name.startswith(PREFIX) and name not in known:
            for meant in get_close_matches(name.removeprefix(PREFIX), endings, n=1, cutoff=0.85):
                raise ImproperlyConfigured(f"{name} is no setting. Did you mean {PREFIX}{meant}?")
