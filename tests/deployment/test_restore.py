"""Backup and restore, by the commands in the docs."""

from urllib.parse import urlsplit

import psycopg
import pytest
import redis

from tests.deployment import docs

pytestmark = pytest.mark.slow

BACKUP = docs.block("docs/operations.md", "pg_dump")
RESTORE = docs.block("docs/operations.md", "pg_restore")
# Runs here what Compose would run in a container.
DOCKER = """
docker() {
    case "$*" in
    "compose exec -T postgres "*) "${@:5}" ;;
    "compose run --rm migrate") feedsite migrate ;;
    "compose run --rm web "*) feedsite "${@:5}" ;;
    "compose stop web worker scheduler" | "compose up --detach") ;;
    *) return 1 ;;
    esac
}
"""


def empty_the_database(compose):
    with psycopg.connect(compose.env["DATABASE_URL"], dbname="postgres", autocommit=True) as server:
        server.execute("DROP DATABASE feedsite WITH (FORCE)")
        server.execute("CREATE DATABASE feedsite")


def ids(web):
    return [item["id"] for item in web.feed("dina")["items"]]


def test_a_restore_brings_back_a_post_that_cached_feeds_had_dropped(compose, tmp_path):
    """Redis is not emptied here."""
    with compose.start("worker"), compose.start("scheduler"), compose.start("web") as web:
        for account in "dina", "eli":
            web.ok("PUT", f"/v1/accounts/{account}")
        web.ok("PUT", "/v1/me/following/eli", account="dina")
        compose.wait_for_watermark(early := web.publish("eli"))
        docs.shell(BACKUP, folder=tmp_path, env=compose.env)
        web.ok("DELETE", f"/v1/posts/{early}")
        compose.wait_for_watermark(late := web.publish("eli"))
        assert ids(web) == [late]

    empty_the_database(compose)
    docs.shell(RESTORE.replace("feedsite clear_redis", "true"), folder=tmp_path, env=compose.env)

    with compose.start("web") as web:
        assert ids(web) == [early]
    assert "older than Redis" in web.log.read_text()
    assert "0 differences" in compose.run("audit")

    with compose.start("worker"), compose.start("scheduler"), compose.start("web") as web:
        compose.wait_for_watermark(web.publish("eli"))
    with compose.start("web") as web:
        assert web.lines() == []


@pytest.mark.parametrize("page", ["operations", "deployment"])
def test_a_restore_leaves_nothing_of_a_later_post(compose, tmp_path, page):
    backup, restore = (docs.block(f"docs/{page}.md", tool) for tool in ("pg_dump", "pg_restore"))
    url = urlsplit(compose.env["DATABASE_URL"])
    env = compose.env | {
        "PGHOST": url.hostname,
        "PGPORT": str(url.port),
        "PGPASSWORD": url.password,
    }

    with compose.start("web") as web, redis.Redis.from_url(env["REDIS_URL"]) as cache:
        web.ok("PUT", f"/v1/accounts/{page}")
        early = web.publish(page)
        docs.shell(DOCKER + backup, folder=tmp_path, env=env)
        web.publish(page)
        assert len(web.feed(page)["items"]) == 2
        assert cache.keys("body:*")
    if page == "operations":
        empty_the_database(compose)

    docs.shell(DOCKER + restore, folder=tmp_path, env=env)

    with compose.start("web") as web, redis.Redis.from_url(env["REDIS_URL"]) as cache:
        assert not cache.keys("body:*")
        assert [item["id"] for item in web.feed(page)["items"]] == [early]


def test_a_restore_fails_if_redis_refuses_the_password(compose, tmp_path):
    docs.shell(BACKUP, folder=tmp_path, env=compose.env)
    empty_the_database(compose)
    env = compose.env | {"REDIS_URL": compose.env["REDIS_URL"].replace("@", "hunter2@")}

    done = docs.shell(RESTORE, folder=tmp_path, env=env, check=False)

    assert done.returncode == 1
    assert "Cannot empty the Redis at REDIS_URL" in done.stderr
    assert "hunter2" not in done.stderr
