import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from benchmarks.site import run_feedsite, running_site, site_env
from benchmarks.waiting import wait_for
from tests.notifications.receiver import receiving
from tests.remote import Remote
from tests.replication.servers import Postgres, pgbouncer

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """A site that was set up as its own message says."""
    folder = tmp_path_factory.mktemp("pooled")
    env = {"FEEDSITE_PGBOUNCER": "on", "FEEDSITE_RATE_LIMITS": "off"}
    with Postgres(folder) as server:
        unready = {"DATABASE_URL": server.url, "REDIS_URL": "redis://unused.invalid"}
        unready |= {"FEEDSITE_SERVER_KEY": "k" * 32, "FEEDSITE_TOKEN_SECRET": "s" * 32}
        refused = run_feedsite("migrate", env=site_env(folder / "site", env | unready))
        assert refused.returncode
        server.sql(re.search("ALTER ROLE.*", refused.stderr)[0])
        with (
            pgbouncer(folder, server) as url,
            running_site(folder / "site", env=env | {"DATABASE_URL": url}) as site,
        ):
            yield site


def test_every_role_works_through_three_shared_connections(site):
    server = Remote(site)
    people = [server.account(f"user{number}") for number in range(6)]

    def live(me):
        me.follow(*(other for other in people if other is not me))
        assert me.refusal("PUT", "/v1/me/likes/1") == (404, "post_not_found")
        for post in (posts := me.publish_many(5)):
            me.add("likes", post)
            assert post in me.feed(order="ranked")
        return posts

    with ThreadPoolExecutor(len(people)) as pool:
        posts = sorted((post for some in pool.map(live, people) for post in some), reverse=True)

    wait_for(lambda: all(one.feed(limit=7) == posts for one in people))
    assert site.run("audit").returncode == 0
    assert "ERROR" not in site.output()


def test_an_import_says_that_it_needs_postgresql_itself(site, tmp_path):
    done = site.run("import", "follows", tmp_path / "edges.txt", check=False)
    assert done.returncode
    assert "FEEDSITE_PGBOUNCER=off" in done.stderr


def test_a_webhook_is_sent_while_more_hooks_than_connections_wait(site):
    server = Remote(site)
    with receiving() as live, receiving() as dead:
        dead.never_answer()
        urls = [live.url, *[dead.url] * 5]
        for number, url in enumerate(urls):
            server.put(f"/v1/webhooks/{number}", {"url": url})
        author = server.account("hooked")
        posts = [author.publish()]
        dead.wait_for(requests=5)
        posts.append(author.publish())
        wait_for(lambda: [event["post_id"] for event in live.events] == posts)

        assert not any(hook["failures"] for hook in server.get("/v1/webhooks")["items"])
        for number in range(len(urls)):
            server.delete(f"/v1/webhooks/{number}")
