"""Reading settings from the environment, with errors that name the setting and quote no secret."""

import os
import re
from pathlib import Path
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

POSTGRES = ("postgres", "postgresql")
REDIS = ("redis", "rediss")
WEB_ADDRESS = re.compile(r"https?://[^\s/?#@]+(/[^\s?#]*)?")
SWITCH_POSITIONS = {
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
    if 0 < len(value.encode(errors="replace")) < least_bytes:
        raise ImproperlyConfigured(f"{name} must be at least {least_bytes} bytes long.")
    return value


def url(name: str, schemes: tuple[str, ...], default: str = "") -> str:
    value = text(name, default)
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


def switch(name: str, default: bool) -> bool:
    value = text(name, str(default))
    if value.lower() not in SWITCH_POSITIONS:
        raise ImproperlyConfigured(f"{name} must be on or off, not {value!r}.")
    return SWITCH_POSITIONS[value.lower()]
