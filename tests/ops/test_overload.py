"""One real web process, with clients that are stuck and more work than it has room for."""

import json
import os
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from http.client import IncompleteRead
from io import BytesIO
from urllib.parse import urlsplit

import psycopg
import pytest
from PIL import Image

from benchmarks.site import running_site
from benchmarks.suite.stalls import wait_until_dropped
from core.db.pool import FULL_QUEUE_SECONDS, MAX_QUEUED
from core.http.clients import BLOCK_SECONDS
from tests.ops.helpers import SMALL, call
from tests.remote import Remote, connect

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    env = SMALL | {"FEEDSITE_RATE_LIMITS": "off", "FEEDSITE_CORS_ORIGINS": "*"}
    with running_site(tmp_path_factory.mktemp("site"), env=env) as site:
        yield site


@pytest.fixture(scope="module")
def asha(site):
    return Remote(site).account("asha")


@pytest.fixture
def begin(site, asha):
    """Starts a request on a connection of its own, and leaves it open."""
    with ExitStack() as stack:

        def begin(method, url, body=None, **headers):
            connection = stack.enter_context(closing(connect(site)))
            connection.timeout = 3 * BLOCK_SECONDS
            connection.request(method, urlsplit(url).path, body, asha.headers | headers)
            return connection

        yield begin


def page(site):
    return call(site, "GET", "/v1/me/feed", account="asha")


def backends(site):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        return database.execute("SELECT sum(numbackends) FROM pg_stat_database").fetchone()[0]


def ticket_for(asha, size):
    return asha.ok("POST", "/v1/media", {"content_type": "image/png", "size": size})


def test_idle_connections_and_busy_clients_are_not_refused(site, begin):
    for _ in range(MAX_QUEUED + 50):
        assert begin("GET", "/healthz").getresponse().read()
    before = backends(site)

    with ThreadPoolExecutor(64) as pool:
        assert set(pool.map(page, [site] * 640)) == {200}
    assert backends(site) <= before + 4


@pytest.mark.serial
def test_what_the_queue_cannot_hold_is_refused_while_the_database_is_stuck(site, asha, begin):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("LOCK feeds_site")
        waiting = [begin("GET", "/readyz") for _ in range(MAX_QUEUED + 50)]
        time.sleep(0.5)
        began = time.monotonic()
        headers = {"X-Request-Id": "late", "Origin": "https://app.example"}
        refused = asha.call("GET", "/v1/me/feed", headers=headers)
        assert time.monotonic() - began < 2 * FULL_QUEUE_SECONDS
        assert asha.get("/healthz") == {"status": "alive"}

    assert (refused.status_code, refused.json()["code"]) == (503, "overloaded")
    assert refused["Content-Type"] == "application/problem+json"
    assert (refused["Retry-After"], refused["X-Request-Id"]) == ("1", "late")
    assert refused["Access-Control-Allow-Origin"] == "*"
    statuses = Counter(connection.getresponse().status for connection in waiting)
    assert statuses.keys() == {200, 503}
    assert statuses[200] >= MAX_QUEUED
    assert page(site) == 200


def picture_of(asha, begin):
    Image.frombytes("RGB", (1700, 1700), os.urandom(3 * 1700**2)).save(file := BytesIO(), "PNG")
    ticket = ticket_for(asha, file.tell())
    assert begin("PUT", ticket["upload"]["url"], file.getvalue()).getresponse().status == 204
    post = asha.publish(media_ids=[ticket["media_id"]])
    return asha.get(f"/v1/posts/{post}")["media"][0]["url"]


def refusal_of(connection):
    response = connection.getresponse()
    return response.status, json.load(response)["code"]


def test_paused_downloads_leave_pages_alone(site, asha, begin):
    picture = picture_of(asha, begin)

    paused = [begin("GET", picture).getresponse() for _ in range(40)]

    assert page(site) == 200
    [body] = {response.read() for response in paused}
    assert len(body) > 8_000_000


def test_paused_uploads_leave_pages_alone(site, asha, begin):
    before = backends(site)
    urls = [ticket_for(asha, 2)["upload"]["url"] for _ in range(40)]

    paused = [begin("PUT", url, b"a", **{"Content-Length": "2"}) for url in urls]

    assert page(site) == 200
    assert backends(site) <= before + 4
    for connection in paused:
        connection.send(b"b")
    assert {connection.getresponse().status for connection in paused} == {204}


def test_stalled_clients_leave_pages_alone_and_are_ended(site, asha, begin):
    picture, unfinished = picture_of(asha, begin), {"Content-Length": "2"}
    urls = [ticket_for(asha, 2)["upload"]["url"], *["/v1/accounts/slow"] * 100]

    bodies = [begin("PUT", url, b"{", **unfinished) for url in urls]
    login = begin("PUT", "/admin/login/", b"{", **unfinished)
    downloads = [begin("GET", picture) for _ in range(50)]

    assert [page(site) for _ in range(5)] == [200] * 5
    assert set(map(refusal_of, bodies)) == {(408, "request_timeout")}
    refusal = login.getresponse()
    assert (refusal.status, refusal.headers.get_content_type()) == (408, "text/html")
    wait_until_dropped(downloads)
    with pytest.raises((IncompleteRead, ConnectionResetError)):
        downloads[0].getresponse().read()


def test_writes_behind_a_lock_hold_up_nobody_else_and_end(site, asha, begin):
    bo, before, posts = Remote(site).account("bo"), backends(site), asha.feed()
    headers = {"Content-Type": "application/json"}
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("SELECT FROM accounts_account WHERE handle = 'asha' FOR UPDATE")
        blocked = [begin("POST", "/v1/me/feed", '{"content": "a"}', **headers) for _ in range(50)]

        assert page(site) == 200
        assert bo.sees(bo.publish())
        assert backends(site) <= before + 4
        refusals = set(map(refusal_of, blocked))

    assert refusals == {(503, "database_timeout"), (503, "overloaded")}
    assert asha.feed() == posts


def test_a_write_waits_for_a_lock_that_is_soon_released(site, asha, begin):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("SELECT FROM accounts_account WHERE handle = 'asha' FOR UPDATE")
        body, headers = '{"content": "Late"}', {"Content-Type": "application/json"}
        waiting = begin("POST", "/v1/me/feed", body, **headers)
        time.sleep(0.5)

    assert waiting.getresponse().status == 202
    posts = asha.get("/v1/accounts/asha/posts")["items"]
    assert [post["content"] for post in posts].count("Late") == 1


def test_a_read_that_the_database_never_answers_ends(site, asha):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("LOCK feeds_site")
        assert asha.refusal("GET", "/v1/me/feed") == (503, "database_timeout")
        waiters = "SELECT FROM pg_locks WHERE NOT granted AND mode = 'AccessShareLock'"
        assert database.execute(waiters).rowcount <= 2  # The worker and the scheduler.
    assert page(site) == 200
