"""Streams through a proxy, to slow clients, and while a server fails. They share one site."""

import http.client
import shutil
import signal

import msgspec
import psutil
import pytest
from playwright.sync_api import sync_playwright

from benchmarks.waiting import wait_for
from core.redis.news import News
from feedsite.server.ports import free_port
from notifications.stream.streams import COMMENT_SECONDS
from tests.browser.conftest import LOOPBACK_ONLY
from tests.deployment import docs
from tests.deployment.nginx import behind_nginx
from tests.faults.rig import frozen, send
from tests.notifications.streaming import live_on, streaming_rig
from tests.ops.helpers import is_ready, programs, survivors
from tests.sse import Refused

pytestmark = pytest.mark.slow

PER_PROCESS = 12


@pytest.fixture(scope="module")
def proxy_port():
    return free_port()


@pytest.fixture(scope="module")
def rig(tmp_path_factory, proxy_port):
    with streaming_rig(
        tmp_path_factory.mktemp("stream"),
        FEEDSITE_CORS_ORIGINS=f"http://localhost:{proxy_port}",
        FEEDSITE_STREAMS_PER_PROCESS=str(PER_PROCESS),
    ) as rig:
        yield rig


@pytest.fixture(scope="module")
def proxy(rig, tmp_path_factory, proxy_port):
    with behind_nginx(rig.site, tmp_path_factory.mktemp("nginx"), port=proxy_port) as proxy:
        yield proxy


@pytest.fixture
def live(rig):
    with live_on(rig) as live:
        yield live


@pytest.fixture(scope="module", autouse=True)
def early(rig, proxy):
    """An idle client and one that does not read. Their 20 s pass while other tests run."""
    with live_on(rig) as live:
        idle = live.open(live.account(), site=proxy, seconds=COMMENT_SECONDS + 5)
        reader, author = live.pair()
        since = reader.page()["since"]
        for _ in range(100):
            author.publish(data={"text": "x" * 16_000})
        yield idle, live.connect(reader, since=since)


def web_process(rig):
    children = psutil.Process(programs(rig.site)["web"]).children()
    return next(child for child in children if child.net_connections())


def test_events_come_by_the_timer_if_redis_refuses_to_pass_messages(live):
    reader, author = live.pair()
    redis = live.rig.redis.client
    redis.execute_command("ACL", "SETUSER", "default", "-publish", "-subscribe")
    try:
        assert redis.client_kill_filter(_type="pubsub")
        stream = live.open(reader, seconds=20)

        post = author.publish()

        assert stream.next("posts").ids == [post]
        live.wait_until_delivered(post)
        assert {"publish", "subscribe"} <= {entry["object"] for entry in redis.acl_log()}
        assert live.rig.site.output().count("Streams are polled by a timer") == 1
    finally:
        redis.execute_command("ACL", "SETUSER", "default", "+@all")
    wait_for(redis.pubsub_channels)


def test_it_outlasts_a_restart_of_redis(live):
    reader, author = live.pair()
    stream = live.open(reader, seconds=20)

    live.rig.redis.kill()
    during = author.publish()
    live.rig.redis.start()
    after = author.publish()

    assert sorted(stream.posts_through(during, after)) == [during, after]
    wait_for(live.rig.redis.client.pubsub_channels)


def test_it_outlasts_a_restart_of_postgresql(live):
    reader, author = live.pair()
    stream = live.open(reader, seconds=20)
    [channel] = live.rig.redis.client.pubsub_channels()
    woken = News(feeds=[live.rig.number_of(reader)])

    with frozen(programs(live.rig.site)["postgres"]) as backends:
        send(signal.SIGKILL, backends)
        live.rig.redis.client.publish(channel, msgspec.msgpack.encode(woken))
        live.rig.kill("postgres")
    wait_for(lambda: is_ready(live.rig.site))
    post = author.publish()

    assert stream.next("posts").ids == [post]


def test_an_idle_stream_gets_comments_through_nginx(early):
    idle, _ = early

    assert next(iter(idle)).name == "comment"


def test_a_client_that_stops_reading_is_dropped(rig, early):
    _, stalled = early
    own_address = stalled.socket.getsockname()

    wait_for(lambda: own_address not in [c.raddr for c in web_process(rig).net_connections()])

    with pytest.raises((ConnectionError, http.client.IncompleteRead)):
        stalled.next("posts")


def test_a_process_has_a_limit_and_a_closed_stream_frees_its_place(live):
    account, streams = live.account(), []
    with pytest.raises(Refused) as refused:  # noqa: PT012
        for _ in range(PER_PROCESS + 1):
            streams.append(live.open(account))
    answer = refused.value.answer
    assert (answer.status_code, answer.json()["code"]) == (503, "too_many_streams")
    assert answer["Retry-After"]

    streams[0].close()

    # Only a write shows that it is closed, and a post comes sooner than a comment.
    wait_for(lambda: account.publish() and live.open(account), despite=(Refused,), seconds=10)


def test_the_example_resumes_through_nginx_from_another_origin_after_a_kill(live, proxy):
    reader, author = live.pair()
    token = live.user(reader).headers["Authorization"].removeprefix("Bearer ")
    start = f"""([site, token]) => {{
        {docs.block("docs/live-updates.md", "function listen")}
        Math.random = () => 0;
        window.heard = [];
        const onEvent = (name, data) => heard.push(...data.items?.map((i) => i.content) ?? [name]);
        listen({{ site, getToken: () => token, onEvent }});
    }}"""
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=LOOPBACK_ONLY) as browser,
    ):
        page = browser.new_page()
        page.goto(f"{proxy.url.replace('127.0.0.1', 'localhost')}/healthz")
        page.evaluate(start, [proxy.url, token])

        def wait_to_hear(text):
            wait_for(lambda: text in page.evaluate("heard"))

        wait_to_hear("unread")
        author.publish("One: \u2028é")
        wait_to_hear("One: \u2028é")
        page.context.set_offline(True)  # So that it is still away when the next post is made.
        web_process(live.rig).kill()
        wait_for(lambda: is_ready(live.rig.site))
        live.wait_until_delivered(author.publish("Two"))
        assert "Two" not in page.evaluate("heard")
        page.context.set_offline(False)
        wait_to_hear("Two")

        assert page.evaluate("heard") == ["unread", "One: \u2028é", "unread", "Two"]


def test_open_streams_do_not_delay_a_stop(live, early):
    _, stalled = early
    stalled.close()  # The server would wait 5 s for it to read.
    stream, process = live.open(live.account()), web_process(live.rig)

    psutil.Process(programs(live.rig.site)["web"]).terminate()

    assert [event.data["code"] for event in stream if event.data] == ["server_stopping"]
    wait_for(lambda: not survivors([process]))
    assert "refused to gracefully stop" not in live.rig.site.output()
