"""A PostgreSQL primary, its standby and PgBouncer, each of which a test can stop."""

import os
import shutil
import signal
import subprocess
from contextlib import contextmanager, suppress

import psutil
import psycopg

from benchmarks.waiting import wait_for
from feedsite.local.private_postgres import PrivatePostgres
from feedsite.local.private_server import SERVER_ENV
from feedsite.server.ports import LOOPBACK, free_port


class Postgres(PrivatePostgres):
    def __init__(self, folder):
        super().__init__(folder, durable=False)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.crash()

    def start(self):
        command = self.prepare().command
        self.process = subprocess.Popen(command, env=SERVER_ENV, stderr=subprocess.DEVNULL)
        wait_for(self.is_ready)

    def crash(self):
        self.send(signal.SIGCONT)
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait()

    def send(self, number):
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.process.pid)
            for process in [parent, *parent.children()]:
                with suppress(psutil.NoSuchProcess):
                    process.send_signal(number)

    def sql(self, statement):
        with psycopg.connect(self.url, autocommit=True) as connection:
            cursor = connection.execute(statement)
            return cursor.fetchone()[0] if cursor.description else None

    def configure(self, **settings):
        for name, value in settings.items():
            self.sql(f"ALTER SYSTEM SET {name} = '{value}'")
        self.sql("SELECT pg_reload_conf()")


class Standby(Postgres):
    name = "standby"

    def __init__(self, folder, primary):
        super().__init__(folder)
        self.password, self._source = primary.password, f"{primary.url}?application_name=second"

    def _create_cluster(self):
        options = ["--write-recovery-conf", "--checkpoint=fast", "--no-sync"]
        self._run("pg_basebackup", "-d", self._source, "-D", self._path("data"), *options)


PGBOUNCER = """
[databases]
feedsite = host={host} port={server.port}
[pgbouncer]
listen_addr = {host}
listen_port = {port}
unix_socket_dir =
auth_type = scram-sha-256
auth_file = users
pool_mode = transaction
default_pool_size = 3
min_pool_size = 3
server_round_robin = 1
"""


@contextmanager
def pgbouncer(folder, server):
    """Give the URL of a pool that hands each transaction another of its three connections."""
    home, port = folder / "pgbouncer", free_port()
    home.mkdir()
    (home / "users").write_text(f'"feedsite" "{server.password}"\n')
    (home / "pgbouncer.ini").write_text(PGBOUNCER.format(host=LOOPBACK, port=port, server=server))
    binary = shutil.which("pgbouncer") or "/usr/sbin/pgbouncer"
    user = ["--user=nobody"] if os.geteuid() == 0 else []
    url = server.url.replace(f":{server.port}/", f":{port}/")

    def answers():
        with psycopg.connect(url):
            return True

    with subprocess.Popen([binary, "--quiet", *user, "pgbouncer.ini"], cwd=home) as process:
        try:
            wait_for(answers, despite=(psycopg.OperationalError,))
            yield url
        finally:
            process.kill()
