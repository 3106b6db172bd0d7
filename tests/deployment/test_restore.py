"""The backup and restore of docs/operations.md, with the flush of Redis forgotten."""

import subprocess

import psycopg
import pytest

pytestmark = pytest.mark.slow


def ids(web):
    return [item["id"] for item in web.feed("dina")["items"]]


def test_a_restore_brings_back_a_post_that_cached_feeds_had_dropped(compose, tmp_path):
    url, dump = compose.env["DATABASE_URL"], tmp_path / "feedsite.dump"

    with compose.start("worker"), compose.start("scheduler"), compose.start("web") as web:
        for account in "dina", "eli":
            web.ok("PUT", f"/v1/accounts/{account}")
        web.ok("PUT", "/v1/me/following/eli", account="dina")
        compose.wait_until_settled(early := web.publish("eli"))
        subprocess.run(["pg_dump", "--format=custom", f"--file={dump}", url], check=True)
        web.ok("DELETE", f"/v1/posts/{early}")
        compose.wait_until_settled(late := web.publish("eli"))
        assert ids(web) == [late]

    with psycopg.connect(url, dbname="postgres", autocommit=True) as server:
        server.execute("DROP DATABASE feedsite WITH (FORCE)")
        server.execute("CREATE DATABASE feedsite")
    subprocess.run(["pg_restore", "--exit-on-error", f"--dbname={url}", dump], check=True)

    with compose.start("web") as web:
        assert ids(web) == [early]
    assert "older than Redis" in web.log.read_text()
    assert "0 differences" in compose.run("audit")

    with compose.start("worker"), compose.start("scheduler"), compose.start("web") as web:
        compose.wait_until_settled(web.publish("eli"))
    with compose.start("web") as web:
        assert web.lines() == []
