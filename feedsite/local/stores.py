"""Provides a site's PostgreSQL, Redis and secrets, where the operator has not set them."""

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
    """Run a private server in the data folder for each URL that the given settings lack."""
    saved = data_folder.read_env(folder)
    urls = {kind: given.get(kind.setting) or saved.get(kind.setting, "") for kind in KINDS}
    private = [kind for kind in KINDS if kind.is_selected_by(urls[kind], folder)]
    if PrivatePostgres in private and not (folder / PrivatePostgres.name).exists():
        # The database is new, so whatever Redis holds was cached from a different database.
        shutil.rmtree(folder / PrivateRedis.name, ignore_errors=True)
    servers = [kind(folder, last_url=urls[kind], durable=durable) for kind in private]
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
