"""One real web process, with more to do than it has threads for."""

import os
import select
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from io import BytesIO
from urllib.parse import urlsplit

import psycopg
import pytest
from feedsite.ops.lanes import MAX_ASIDE, MAX_QUEUED, MAX_WAIT_SECONDS
from PIL import Image

from benchmarks.site import running_site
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


def test_what_the_queue_cannot_hold_is_refused_while_the_threads_are_stuck(site, asha, begin):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        database.execute("LOCK feeds_site")
        waiting = [begin("GET", "/readyz") for _ in range(MAX_QUEUED + 50)]
        time.sleep(0.5)
        began = time.monotonic()
        refused = asha.call("GET", "/v1/me/feed", headers={"X-Request-Id": "late"})
        assert time.monotonic() - began < 2 * MAX_WAIT_SECONDS

    assert (refused.status_code, refused.json()["code"]) == (503, "overloaded")
    assert refused["Content-Type"] == "application/problem+json"
    assert (refused["Retry-After"], refused["X-Request-Id"]) == ("1", "late")
    assert refused["Access-Control-Allow-Origin"] == "*"
    statuses = Counter(connection.getresponse().status for connection in waiting)
    assert statuses.keys() == {200, 503}
    assert statuses[200] >= MAX_QUEUED
    assert page(site) == 200


def test_stalled_downloads_leave_pages_alone(site, asha, begin):
    Image.frombytes("RGB", (1700, 1700), os.urandom(3 * 1700**2)).save(file := BytesIO(), "PNG")
    ticket = ticket_for(asha, file.tell())
    assert begin("PUT", ticket["upload"]["url"], file.getvalue()).getresponse().status == 204
    post = asha.publish(media_ids=[ticket["media_id"]])
    [picture] = asha.get(f"/v1/posts/{post}")["media"]

    stalled = [begin("GET", picture["url"]).getresponse() for _ in range(4)]

    assert page(site) == 200
    [body] = {response.read() for response in stalled}
    assert len(body) > 8_000_000


def test_stalled_uploads_leave_pages_alone_and_are_capped(site, asha, begin):
    def stall():
        return begin("PUT", ticket_for(asha, 2)["upload"]["url"], b"a", **{"Content-Length": "2"})

    before = backends(site)
    stalled = {upload.sock: upload for upload in (stall() for _ in range(MAX_ASIDE + 1))}

    [answered], _, _ = select.select(stalled, [], [], 10)
    refused = stalled.pop(answered).getresponse()
    assert (refused.status, refused.headers["Retry-After"]) == (503, "1")
    assert b"too_many_transfers" in refused.read()
    assert asha.refusal("GET", "/v1/me/export") == (503, "too_many_transfers")
    assert page(site) == 200
    assert backends(site) <= before + 4
    for connection in stalled.values():
        connection.send(b"b")
    assert {connection.getresponse().status for connection in stalled.values()} == {204}
    assert asha.get("/v1/me/export")["account"]["id"] == "asha"


def test_clients_that_stall_in_a_json_body_lose_their_lanes(site, begin):
    for _ in range(4):
        begin("PUT", "/v1/accounts/slow", b"{", **{"Content-Length": "2"})
    assert [page(site) for _ in range(5)] == [200] * 5
