import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, replace
from functools import partial

import pytest
import redis

from benchmarks.site import Site, running_site
from benchmarks.waiting import wait_for
from core.db import replication
from core.db.replication import Primary, objection
from core.db.routing import CHECK_SECONDS, SILENCE_SECONDS
from tests.app import ids_of
from tests.remote import Remote
from tests.replication.servers import Postgres, Standby

pytestmark = pytest.mark.slow

SYNCHRONOUS = {"synchronous_standby_names": "second", "synchronous_commit": "remote_apply"}
LAST_GATE = """
    SELECT max(query_start) FROM pg_stat_activity
    WHERE query ~ 'own_post_missing' AND pid <> pg_backend_pid()
"""


@dataclass
class Replicated:
    primary: Postgres
    standby: Standby
    site: Site

    def wait_for_verdict(self, verdict):
        def is_latest():
            said = [line for line in self.site.output().splitlines() if "The standby at" in line]
            return said and verdict in said[-1]

        wait_for(is_latest)

    def serves_from_standby(self, reader):
        reader.page()  # So that the gate is the last statement of the next.
        before = self.standby.sql("SELECT now()")
        reader.page()
        latest = self.standby.sql(LAST_GATE)
        return bool(latest and latest > before)


@pytest.fixture(scope="module")
def servers(tmp_path_factory):
    folder = tmp_path_factory.mktemp("replicated")
    with Postgres(folder) as primary, Standby(folder, primary) as standby:
        env = {"DATABASE_URL": primary.url, "FEEDSITE_STANDBY_URLS": standby.url}
        env |= {"FEEDSITE_WEB_WORKERS": "1", "FEEDSITE_SEARCHES_PER_MINUTE": "2"}
        with running_site(folder / "site", env=env) as site:
            yield Replicated(primary, standby, site)


@pytest.fixture
def people(servers):
    servers.primary.configure(**SYNCHRONOUS)
    servers.wait_for_verdict("is in use")
    server = Remote(servers.site)
    reader, author = (server.account(f"{who}{time.time_ns()}") for who in ("reader", "author"))
    reader.follow(author)
    return reader, author


def test_a_standby_serves_pages_that_obey_every_write_at_once(servers, people):
    reader, _ = people
    assert servers.serves_from_standby(reader)
    for _ in range(25):
        own = reader.publish()
        reader.add("likes", own)
        assert [(i["id"], i["viewer"]["liked"]) for i in reader.page()["items"]] == [(own, True)]
        reader.delete(f"/v1/posts/{own}")
        assert reader.feed(order="ranked") == []
    assert Remote(servers.site).get("/v1/events")["items"]


def test_searches_on_a_standby_are_counted_on_the_primary(servers, people):
    token = Remote(servers.site).ok("POST", f"/v1/accounts/{people[0].id}/tokens")["token"]
    headers = {"Authorization": f"Bearer {token}"}

    answers = [people[0].call("GET", "/v1/search/posts", q="a", headers=headers) for _ in range(3)]

    assert [answer.status_code for answer in answers] == [200, 200, 429]


def test_a_write_is_not_acknowledged_before_the_standby_has_applied_it(servers, people):
    reader, author = people
    post = author.publish()
    servers.standby.sql("SELECT pg_wal_replay_pause()")
    deletion = threading.Thread(target=author.delete, args=[f"/v1/posts/{post}"])
    deletion.start()
    deletion.join(1)
    assert deletion.is_alive()
    servers.standby.sql("SELECT pg_wal_replay_resume()")
    deletion.join()
    assert not reader.sees(post)


def test_a_repeated_erasure_waits_until_the_standby_has_its_first_attempt(servers, people):
    """The first attempt commits on the primary alone, so the second has nothing to write."""
    reader, author = people
    post = author.publish()
    erase = partial(Remote(servers.site).call, "DELETE", f"/v1/accounts/{author.id}")
    end_waits = """
        SELECT count(pg_terminate_backend(pid)) FROM pg_stat_activity WHERE wait_event = 'SyncRep'
    """
    is_erased = "SELECT erased_at IS NOT NULL FROM accounts_account WHERE id = ({})"
    is_erased = is_erased.format(f"SELECT author_id FROM posts_post WHERE id = {post}")
    servers.standby.sql("SELECT pg_wal_replay_pause()")
    with ThreadPoolExecutor() as pool:
        try:
            first = pool.submit(erase)
            while not (first.done() or servers.primary.sql(is_erased)):
                servers.primary.sql(end_waits)
            assert first.result().status_code == 503
            assert servers.primary.sql(is_erased)
            second = pool.submit(erase)
            assert not wait([second], timeout=1).done
        finally:
            servers.standby.sql("SELECT pg_wal_replay_resume()")
    assert second.result().status_code == 204
    assert not reader.sees(post)


@pytest.mark.parametrize(
    ("settings", "reason"),
    [
        ({"synchronous_standby_names": ""}, "does not name `second`"),
        ({"synchronous_standby_names": "ANY 1 (second, third)"}, "only 1 of the 2"),
        ({"synchronous_commit": "on"}, "is on, not remote_apply"),
    ],
)
def test_a_standby_that_may_lag_is_not_used_and_the_log_says_why(servers, people, settings, reason):
    reader, _ = people
    servers.primary.configure(**settings)
    servers.wait_for_verdict(reason)
    assert not servers.serves_from_standby(reader)


def test_a_standby_that_becomes_synchronous_must_first_catch_up(servers, people):
    reader, author = people
    post = author.publish()
    servers.primary.configure(synchronous_standby_names="")
    servers.wait_for_verdict("does not name")
    servers.standby.sql("SELECT pg_wal_replay_pause()")
    author.delete(f"/v1/posts/{post}")
    servers.primary.configure(**SYNCHRONOUS)
    servers.wait_for_verdict("catching up")
    assert not reader.sees(post)
    servers.standby.sql("SELECT pg_wal_replay_resume()")


def test_reads_go_to_the_primary_when_the_standby_dies(servers, people):
    reader, _ = people
    post = reader.publish()
    assert servers.serves_from_standby(reader)
    servers.standby.crash()
    like = partial(reader.call, "PUT", f"/v1/me/likes/{post}")
    with ThreadPoolExecutor(4) as pool:
        try:
            for _ in range(4):  # Those that come before the loss is noticed wait for the standby.
                pool.submit(like)
            assert [reader.feed() for _ in range(4)] == [[post]] * 4
            servers.wait_for_verdict("does not answer")
            time.sleep(2 * CHECK_SECONDS)
            assert like().status_code == 503
            assert reader.feed() == [post]
        finally:
            servers.standby.start()


def test_two_standbys_of_one_name_cannot_be_told_apart():
    primary = Primary(1, 0, "remote_apply", "twin", ["twin"], connected=["twin", "twin"])
    standby = replication.Standby(1, 0, "twin")
    assert "more than one" in objection(standby, primary)
    assert objection(standby, replace(primary, connected=["twin"])) is None


@pytest.mark.parametrize("fault", ["frozen", "dead"])
def test_reads_go_on_while_the_primary_is_down(servers, people, fault):
    reader, author = people
    posts, server = author.publish_many(3), Remote(servers.site)
    wait_for(lambda: reader.feed() == posts)
    if fault == "dead":
        servers.primary.crash()
    else:
        servers.primary.send(signal.SIGSTOP)
        time.sleep(SILENCE_SECONDS + 0.5)
    try:
        for _ in range(2):
            assert reader.feed() == sorted(reader.feed(order="ranked"), reverse=True) == posts
            assert ids_of(reader.get(f"/v1/accounts/{author.id}/posts")) == posts
            assert ids_of(reader.get("/v1/search/posts", q="hello", author=author.id)) == posts
            assert server.get("/readyz") == {"status": "ready"}
            assert len(author.get("/v1/me/export")["posts"]) == len(posts)
            assert reader.refusal("PUT", f"/v1/me/likes/{posts[0]}")[0] == 503
            redis.Redis.from_url(servers.site.env["REDIS_URL"]).flushall()
    finally:
        servers.primary.start() if fault == "dead" else servers.primary.send(signal.SIGCONT)
    like = f"/v1/me/likes/{posts[0]}"
    wait_for(lambda: reader.call("PUT", like).status_code == 204)
