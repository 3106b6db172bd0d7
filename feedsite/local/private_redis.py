"""A private Redis, run from the system's binary."""

import shutil

import psutil
import redis

from feedsite import environment
from feedsite.local.data_folder import write_private
from feedsite.local.private_server import PrivateServer
from feedsite.local.supervision import Program
from feedsite.server.ports import LOOPBACK


def redis_binary() -> str | None:
    return shutil.which("redis-server") or shutil.which("valkey-server")


class PrivateRedis(PrivateServer):
    name = "redis"
    setting = "REDIS_URL"

    @property
    def url(self) -> str:
        return f"redis://:{self.password}@{LOOPBACK}:{self.port}/0"

    def prepare(self) -> Program:
        if not (binary := redis_binary()):
            raise self.not_installed()
        lines = [f"{name} {value}\n" for name, value in self._settings().items()]
        write_private(self.home / "redis.conf", "".join(lines))
        return Program(
            self.name, [binary, "./redis.conf"], directory=str(self.home), stop_seconds=30
        )

    def is_ready(self) -> bool:
        try:
            with redis.Redis.from_url(self.url, socket_timeout=2, retry=None) as client:
                return bool(client.ping())
        except redis.RedisError:
            return False

    def _settings(self) -> dict[str, str | int]:
        access: dict[str, str | int] = {
            "bind": LOOPBACK,
            "port": self.port,
            "requirepass": self.password,
        }
        if not self.durable:
            return access | {"save": '""'}
        # A snapshot can double the memory in use, and PostgreSQL shares the machine.
        default_limit = f"{(psutil.virtual_memory().total >> 20) // 8}mb"
        return access | {
            "save": "300 1",
            # Snapshots only avoid rebuilds after a restart, so a failed one must not block writes.
            "stop-writes-on-bgsave-error": "no",
            "maxmemory": environment.memory_size("REDIS_MAXMEMORY", default_limit),
            # Every cached key expires. The delivery watermark and Celery's queues do not.
            "maxmemory-policy": "volatile-lru",
        }
