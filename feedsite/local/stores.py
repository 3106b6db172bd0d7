"""Giving a site its stores and secrets: the operator's where set, private ones otherwise."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from feedsite.local import data_folder
from feedsite.local.private_postgres import PrivatePostgres
from feedsite.local.private_redis import PrivateRedis
from feedsite.local.private_server import SERVER_ENV, PrivateServer
from feedsite.local.supervision import Supervisor, supervise

KINDS: list[type[PrivateServer]] = [PrivatePostgres, PrivateRedis]
SECRETS = ["FEEDSITE_SERVER_KEY", "FEEDSITE_TOKEN_SECRET"]


@dataclass(frozen=True)
class Stores:
    env: dict[str, str]  # The settings that were filled in.
    supervisor: Supervisor | None  # None if both stores are the operator's.


@contextmanager
def open_stores(
    folder: Path, given: Mapping[str, str], *, durable: bool = True
) -> Iterator[Stores]:
    """Run, in the data folder, the servers that the given settings do not name."""
    saved = data_folder.read_env(folder)
    servers = _private_servers(folder, given, saved, durable=durable)
    programs = [server.prepare() for server in servers]
    env = {server.setting: server.url for server in servers}
    for name in SECRETS:
        if not given.get(name):
            env[name] = saved.get(name) or data_folder.new_secret()
    data_folder.update_env(folder, env)
    if not servers:
        yield Stores(env, supervisor=None)
        return
    with supervise("stores", programs, folder=folder, env=SERVER_ENV) as supervisor:
        for server in servers:
            supervisor.wait_until(server.is_ready, what=server.name)
        yield Stores(env, supervisor)


def _private_servers(
    folder: Path, given: Mapping[str, str], saved: Mapping[str, str], *, durable: bool
) -> list[PrivateServer]:
    urls = {kind: given.get(kind.setting) or saved.get(kind.setting, "") for kind in KINDS}
    private = [kind for kind in KINDS if kind.is_meant_by(urls[kind], folder)]
    if PrivatePostgres in private and not (folder / PrivatePostgres.name).exists():
        # What was cached from an earlier database would be taken for this one's.
        shutil.rmtree(folder / PrivateRedis.name, ignore_errors=True)
    return [kind(folder, last_url=urls[kind], durable=durable) for kind in private]
