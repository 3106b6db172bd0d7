"""A private Redis, run from the system's binary."""

import shutil

import redis

from feedsite.ops.data_folder import write_private
from feedsite.ops.ports import LOOPBACK
from feedsite.ops.private_server import PrivateServer
from feedsite.ops.supervision import Program

# Snapshots only spare a mass rebuild after a restart, so a failed one must not block writes.
CONFIGURATION = """\
bind {host}
port {port}
requirepass {password}
save {save}
stop-writes-on-bgsave-error no
"""


def redis_binary() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


class PrivateRedis(PrivateServer):
    name = "redis"
    setting = "REDIS_URL"

    @property
    def url(self) -> str:
        return f"redis://:{self.password}@{LOOPBACK}:{self.port}/0"

    def prepare(self) -> Program:
        binary = redis_binary()
        if not binary:
            raise self.not_installed()
        self.home.mkdir(mode=0o700, exist_ok=True)
        save = "300 1" if self.durable else '""'
        write_private(
            self.home / "redis.conf",
            CONFIGURATION.format(host=LOOPBACK, port=self.port, password=self.password, save=save),
        )
        return Program(
            self.name, [binary, "./redis.conf"], directory=str(self.home), stop_seconds=30
        )

    def is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=2, retry=None) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False
