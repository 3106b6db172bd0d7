"""Checking, before a command runs, that the settings and the database it needs are there."""

from collections.abc import Sequence

import django
import redis
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import get_commands
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.utils.module_loading import import_string

from core import logs
from core.redis.store import CONNECTION_OPTIONS, is_refusal
from feedsite import celery_app
from feedsite.databases import SESSION_SETTINGS
from feedsite.server import redis_commands

ROLES = {"web", "worker", "scheduler"}
REQUIRED_SETTINGS = ["DATABASE_URL", "REDIS_URL", "FEEDSITE_SERVER_KEY", "FEEDSITE_TOKEN_SECRET"]
REDIS_SETTINGS = ["REDIS_URL", "FEEDSITE_CACHE_URL", "FEEDSITE_BROKER_URL"]
CLUSTER_SETTINGS = ["FEEDSITE_CLUSTER_URLS", "FEEDSITE_CACHE_CLUSTER_URLS"]
NEED_NO_STORES = {
    "check",
    "collectstatic",
    "diffsettings",
    "makemigrations",
    "optimizemigration",
    "spectacular",
    "squashmigrations",
    "startapp",
    "up",
}
NEED_A_SESSION = {"export", "import"}
NEED_NO_TABLES = {"dbshell", "migrate", "showmigrations", "sqlmigrate"}


def check(arguments: Sequence[str]) -> None:
    """Redis is not required: every command must work while it is down."""
    django.setup()
    command = arguments[0] if arguments else "help"
    if command in {"up", "web"}:
        _require_scorer()
    if command not in get_commands().keys() - NEED_NO_STORES or {"-h", "--help"} & {*arguments}:
        return
    if [*arguments[:2]] == ["ranker", "evaluate"]:  # It reads nothing but its file.
        return
    _require_settings()
    if command in ROLES:
        _require_redis_settings()
    connection.ensure_connection()
    if settings.FEEDSITE_PGBOUNCER:
        _require_poolable(command)
    if command not in NEED_NO_TABLES:
        _require_migrations()
    if command in ROLES:
        from feeds.fanout import watermark  # It needs the apps loaded.

        logs.capture_unhandled()
        watermark.discard_later_lists()
    # The parent of web or worker processes has no use for a connection, and must not share one.
    connection.close()


def _require_settings() -> None:
    missing = [name for name in REQUIRED_SETTINGS if not getattr(settings, name)]
    has_caches = settings.FEEDSITE_CACHE_CLUSTER_URLS or settings.FEEDSITE_CACHE_URL
    if settings.FEEDSITE_CLUSTER_URLS and has_caches and settings.FEEDSITE_BROKER_URL:
        missing = [name for name in missing if name != "REDIS_URL"]
    if missing:
        raise ImproperlyConfigured(
            f"Set {', '.join(missing)}, or let `feedsite up` make private servers and secrets."
        )


def _require_redis_settings() -> None:
    """Refuse a URL that can never work. A server that is down is allowed: it may start later."""
    for name in REDIS_SETTINGS:
        if url := getattr(settings, name):
            _require_known_options(name)
            _require_access(name, url)
    for name in CLUSTER_SETTINGS:
        for url in getattr(settings, name):
            _require_access(name, url)


def _require_access(name: str, url: str) -> None:
    try:
        with redis.Redis.from_url(url, **CONNECTION_OPTIONS) as client:
            if not (refused := redis_commands.refused_by(client)):
                _require_kind(name, client)
    except redis.RedisError as error:
        is_denied = isinstance(error, redis.AuthenticationError) or is_refusal(error)
        if is_denied or "DB index" in str(error):
            raise ImproperlyConfigured(f"Redis refuses {name}: {error}") from None
        return
    if refused:
        raise ImproperlyConfigured(
            f"The Redis at {name} refuses {', '.join(refused)}. "
            "Allow its user these commands, on all keys."
        )


def _require_kind(name: str, client: redis.Redis) -> None:
    if name in CLUSTER_SETTINGS:
        if redis_commands.has_cluster_mode_off(client):
            raise ImproperlyConfigured(f"{name} must name a cluster, but names a single server.")
    elif redis_commands.is_cluster_node(client):
        raise ImproperlyConfigured(
            f"{name} must name a single server, but names a node of a cluster. "
            f"Only {' and '.join(CLUSTER_SETTINGS)} can name one."
        )


def _require_known_options(name: str) -> None:
    url = getattr(settings, name)
    try:
        redis.ConnectionPool.from_url(url).make_connection()
        if name == "FEEDSITE_BROKER_URL":  # Both redis-py and Celery connect to it.
            celery_app.connection(url)
    except (TypeError, ValueError, KeyError, redis.RedisError):
        raise ImproperlyConfigured(f"{name} has a bad option after its `?`.") from None


def _require_scorer() -> None:
    try:
        import_string(settings.FEEDSITE_SCORER)
    except ImportError as error:
        raise ImproperlyConfigured(f"FEEDSITE_SCORER cannot be imported: {error}.") from None


def _require_poolable(command: str) -> None:
    if command in NEED_A_SESSION:
        raise ImproperlyConfigured(
            f"`{command}` needs a session of its own. Run it with DATABASE_URL naming PostgreSQL "
            "itself, and FEEDSITE_PGBOUNCER=off."
        )
    with connection.cursor() as cursor:
        cursor.execute("SELECT current_setting('plan_cache_mode')")
        if cursor.fetchone() != (SESSION_SETTINGS["plan_cache_mode"],):
            sql = (f"ALTER ROLE CURRENT_USER SET {k} = '{v}';" for k, v in SESSION_SETTINGS.items())
            advice = "FEEDSITE_PGBOUNCER needs this run in PostgreSQL, and PgBouncer to RECONNECT:"
            raise ImproperlyConfigured(" ".join([advice, *sql]))


def _require_migrations() -> None:
    executor = MigrationExecutor(connection)
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        raise ImproperlyConfigured(
            "The database at DATABASE_URL is not migrated. Run `feedsite migrate`."
        )
