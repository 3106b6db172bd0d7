"""What the private PostgreSQL and the private Redis have in common."""

import os
from abc import ABC, abstractmethod
from pathlib import Path
from typing import ClassVar
from urllib.parse import urlsplit

from django.core.management import CommandError

from feedsite.local.data_folder import new_secret, write_private
from feedsite.local.supervision import Program
from feedsite.server.ports import free_port

# The servers and their supervisor inherit only the variables that they need to start: no secrets.
INHERITED = ("PATH", "HOME", "TZ", "LD_", "DYLD_", "PYTHON")
SERVER_ENV = {
    **{name: value for name, value in os.environ.items() if name.startswith(INHERITED)},
    "LC_ALL": "C",  # On macOS, PostgreSQL will not start without a locale.
}


class PrivateServer(ABC):
    """A server that keeps its files in the data folder, listens on loopback and has a password."""

    name: ClassVar[str]
    setting: ClassVar[str]

    def __init__(self, folder: Path, *, last_url: str = "", durable: bool = True) -> None:
        self.home = folder / self.name
        self.home.mkdir(mode=0o700, exist_ok=True)
        self.durable = durable
        self.port = free_port(preferred=urlsplit(last_url).port)
        password_file = self._password_file(folder)
        if not password_file.exists():
            write_private(password_file, new_secret())
        self.password = password_file.read_text()

    @classmethod
    def is_selected_by(cls, url: str, folder: Path) -> bool:
        """A URL selects this server if it is empty or holds this server's password."""
        password_file = cls._password_file(folder)
        return not url or (password_file.exists() and f":{password_file.read_text()}@" in url)

    @classmethod
    def _password_file(cls, folder: Path) -> Path:
        return folder / f"{cls.name}.password"

    @property
    @abstractmethod
    def url(self) -> str: ...

    @abstractmethod
    def prepare(self) -> Program:
        """Create the server's files, and return the program that runs it."""

    @abstractmethod
    def is_ready(self) -> bool: ...

    def not_installed(self) -> CommandError:
        return CommandError(
            f"{self.name} is not installed. Install it (`make install` does), "
            f"or set {self.setting} to a server of your own."
        )
