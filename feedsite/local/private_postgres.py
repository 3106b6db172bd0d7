"""A private PostgreSQL, run from the system's binaries."""

import os
import pwd
import re
import shutil
import signal
import subprocess
import sys
import uuid
from contextlib import suppress
from functools import cached_property
from pathlib import Path

import psutil
import psycopg
from django.core.management import CommandError

from feedsite.local.data_folder import write_private
from feedsite.local.private_server import SERVER_ENV, PrivateServer
from feedsite.local.supervision import Program
from feedsite.server.ports import LOOPBACK

# Debian, the PostgreSQL project's RPMs and Homebrew keep the server off the PATH.
BINARY_FOLDERS = [
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
]


class PrivatePostgres(PrivateServer):
    name = "postgres"
    setting = "DATABASE_URL"

    @property
    def url(self) -> str:
        return f"postgres://feedsite:{self.password}@{LOOPBACK}:{self.port}/feedsite"

    def prepare(self) -> Program:
        self._chown(self.home)
        if not (self.home / "data").exists():
            self._create_cluster()
        # Our last server has stopped. If its pid was reused, this file would prevent the start.
        (self.home / "data/postmaster.pid").unlink(missing_ok=True)
        settings = [f"--{name}={value}" for name, value in self._settings().items()]
        return Program(
            self.name,
            self._command("postgres", "-D", self._path("data"), *settings),
            stop_signal=signal.SIGINT,  # On SIGTERM it would wait for every client to leave.
            stop_seconds=60,
        )

    def is_ready(self) -> bool:
        with suppress(psycopg.OperationalError), psycopg.connect(self.url, connect_timeout=2):
            return True
        return False

    def _settings(self) -> dict[str, str | int]:
        memory_mb = psutil.virtual_memory().total >> 20
        durable = "on" if self.durable else "off"
        return {
            "listen_addresses": LOOPBACK,
            "port": self.port,
            # A socket's path is limited to about 100 bytes, and the folder's may be longer.
            "unix_socket_directories": "",
            "max_connections": 200,
            # Its log would otherwise quote the statement and the row of a failed write.
            "log_min_error_statement": "panic",
            "log_error_verbosity": "terse",
            "shared_buffers": f"{min(max(memory_mb // 8, 128), 1024)}MB",
            "effective_cache_size": f"{memory_mb // 2}MB",
            "work_mem": "16MB",
            "maintenance_work_mem": "256MB",
            "max_wal_size": "2GB",
            # A container's /dev/shm is too small for a parallel hash join.
            "dynamic_shared_memory_type": "mmap",
            "fsync": durable,
            "full_page_writes": durable,
        }

    def _create_cluster(self) -> None:
        """Create the cluster in a temporary folder and rename it, so a partial one never runs."""
        for abandoned in self.home.glob("draft-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = f"draft-{uuid.uuid4().hex}"
        (self.home / draft).mkdir()
        write_private(self.home / draft / "password", self.password)
        self._chown(self.home / draft)
        data = self._path(f"{draft}/data")
        self._run(
            "initdb",
            f"--pgdata={data}",
            f"--pwfile={self._path(f'{draft}/password')}",
            "--username=feedsite",
            "--auth=scram-sha-256",
            "--encoding=UTF8",
            "--locale=C",
            *([] if self.durable else ["--no-sync"]),
        )
        single_user = ["--single", "-D", data, "--exit_on_error=on", "postgres"]
        self._run("postgres", *single_user, stdin="CREATE DATABASE feedsite")
        (self.home / draft / "data").rename(self.home / "data")
        shutil.rmtree(self.home / draft)

    def _run(self, binary: str, *arguments: str, stdin: str = "") -> None:
        command = self._command(binary, *arguments)
        done = subprocess.run(command, input=stdin, env=SERVER_ENV, capture_output=True, text=True)
        if done.returncode:
            raise CommandError(f"Cannot create the private PostgreSQL: {done.stderr.strip()}")

    def _command(self, binary: str, *arguments: str) -> list[str]:
        command = [str(self._binaries / binary), *arguments]
        if not (user := self._other_user):
            return command
        # Root opens the server's folder and passes it on as a file descriptor. With that, the
        # other user can reach it even without access to a parent folder, such as /root.
        open_home = ["/bin/sh", "-c", 'exec 9<"$0" && cd / && exec "$@"', str(self.home)]
        become = ["setpriv", f"--reuid={user.pw_uid}", f"--regid={user.pw_gid}", "--clear-groups"]
        return [*open_home, *become, *command]

    def _path(self, name: str) -> str:
        """Return a path in the server's folder that the server's user can open."""
        return f"/proc/self/fd/9/{name}" if self._other_user else str(self.home / name)

    def _chown(self, folder: Path) -> None:
        if (user := self._other_user) and folder.stat().st_uid != user.pw_uid:
            for path in [*folder.rglob("*"), folder]:
                os.lchown(path, user.pw_uid, user.pw_gid)

    @cached_property
    def _other_user(self) -> pwd.struct_passwd | None:
        """The user to run PostgreSQL as if we are root, because it refuses to run as root."""
        if os.geteuid() != 0:
            return None
        if sys.platform != "linux" or not shutil.which("setpriv"):
            raise CommandError(
                "As root, the private PostgreSQL needs Linux and util-linux's setpriv. "
                "Run this as an ordinary user."
            )
        try:
            return pwd.getpwnam("postgres")
        except KeyError:
            return pwd.getpwnam("nobody")

    @cached_property
    def _binaries(self) -> Path:
        """The folder of the version that created the cluster, or of the newest version."""
        installed = _installed_versions()
        if not installed:
            raise self.not_installed()
        version_file = self.home / "data/PG_VERSION"
        version = int(version_file.read_text()) if version_file.exists() else max(installed)
        if version not in installed:
            raise CommandError(f"{self.home} needs PostgreSQL {version}, which is not installed.")
        return installed[version]


def _installed_versions() -> dict[int, Path]:
    folders = [folder for pattern in BINARY_FOLDERS for folder in Path("/").glob(pattern)]
    if on_path := shutil.which("postgres"):
        folders.append(Path(on_path).resolve().parent)
    versions = {}
    for folder in folders:
        if (folder / "postgres").exists():
            banner = subprocess.check_output([folder / "postgres", "--version"], cwd="/", text=True)
            versions[int(re.findall(r"\d+", banner)[0])] = folder
    return versions
