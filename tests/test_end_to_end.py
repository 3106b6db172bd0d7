"""The real processes, over real HTTP."""

import http.client
import json
import os
import signal
import time
from urllib.parse import quote, urlsplit

import pytest
import redis

from benchmarks.site import running_site
from benchmarks.waiting import wait_for


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site"), env={"FEEDSITE_WEB_WORKERS": "1"}) as site:
        for handle in ("reader", "zoë"):
            call(site, "PUT", f"/v1/accounts/{quote(handle)}")
        call(site, "PUT", "/v1/me/following/zo%C3%AB", account="reader")
        yield site


def call(site, method, path, body=None, account=None):
    headers = {
        "Authorization": f"Bearer {site.server_key}",
        "Content-Type": "application/json; charset*=ignored''%41",
    }
    if account:
        headers["Feedsite-Account"] = quote(account)
    connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=10)
    connection.request(method, path, body, headers)
    response = connection.getresponse()
    answer = json.load(response)
    connection.close()
    return response.status, answer


def publish(site, body=b'{"content": "Hello"}'):
    status, answer = call(site, "POST", "/v1/me/feed", body, account="zoë")
    assert status == 202
    return answer["post_id"]


def newest(site):
    _, page = call(site, "GET", "/v1/me/feed?order=latest&limit=1", account="reader")
    return page["items"][0]["id"] if page["items"] else None


def wait_until_newest(site, post):
    wait_for(lambda: newest(site) == post)


def test_a_worker_delivers_to_a_live_feed(site):
    newest(site)

    wait_until_newest(site, publish(site))
    assert "0 differences" in site.run("audit").stdout


def test_a_body_may_come_in_chunks_but_not_past_the_limit(site):
    wait_until_newest(site, publish(site, iter([b'{"content"', b': "In pieces"}'])))
    assert call(site, "POST", "/v1/me/feed", iter([b" " * 3_000_000]), account="zoë")[0] == 413


def test_a_post_published_while_redis_is_frozen_is_delivered_afterwards(site):
    newest(site)
    server = redis.Redis.from_url(site.env["REDIS_URL"]).info()["process_id"]
    os.kill(server, signal.SIGSTOP)
    try:
        post = publish(site)
        assert newest(site) == post
    finally:
        os.kill(server, signal.SIGCONT)
    time.sleep(1.5)  # Until reads trust Redis again.

    wait_until_newest(site, post)
    assert "0 differences" in site.run("audit").stdout
