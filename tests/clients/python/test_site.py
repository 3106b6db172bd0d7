"""The client against a real site. Each test uses accounts of its own."""

import re
import subprocess
import sys
import threading
import uuid
import venv

import httpx
import pytest

import feedsite_client as fc
from benchmarks.site import running_site
from benchmarks.waiting import wait_for
from tests.clients.python.proxy import proxying
from tests.clients.python.test_generated import OPERATIONS
from tests.clients.python.tour import ids, picture, tour
from tests.deployment import docs
from tests.deployment.compose import ROOT
from tests.ops.helpers import SMALL

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("site"), env=SMALL) as site:
        yield site


@pytest.fixture
def server(site):
    with fc.Feedsite(site.url, token=site.server_key) as server:
        yield server


@pytest.fixture
def me(server):
    return server.save_account(uuid.uuid4().hex).id


@pytest.fixture
def proxy(site):
    with proxying(site.url) as proxy:
        yield proxy


@pytest.fixture
def proxied(site, proxy, me):
    with fc.Feedsite(proxy.url, token=site.server_key) as client:
        yield client.as_account(me)


def next_of(kind, stream):
    """The next event of this kind. The timer ends a wait that would never end."""
    timer = threading.Timer(60, stream.close)
    timer.start()
    try:
        return next(event for event in stream if isinstance(event, kind))
    finally:
        timer.cancel()


def test_every_operation_works(site):
    called = set()

    class Recording(fc.Feedsite):
        def __getattribute__(self, name):
            called.add(name)
            return super().__getattribute__(name)

    with Recording(site.url, token=site.server_key) as server:
        tour(server)

    assert OPERATIONS.keys() - called == set()


@pytest.mark.parametrize("id", ["é", "a?b", "a#b", "a+b", "a&b=c", "...", "a\\b", "ext:a"])
def test_an_odd_id_names_its_own_account(server, id):
    assert server.save_account(id).id == id
    assert server.as_account(id).export_own_data().account.id == id
    assert ids(server.get_accounts(ids=[id])) == [id]


@pytest.mark.parametrize("id", ["%41", "A ", "A b", "A%2Ftokens"])
def test_an_impossible_id_does_not_name_another_account(server, id):
    server.save_account("A")

    with pytest.raises((fc.NotFoundError, fc.InvalidError)):
        server.get_account(id)
    with pytest.raises((fc.UnauthorizedError, fc.InvalidError)):
        server.as_account(id).get_feed()


def test_an_external_id_can_be_a_url(server, me):
    external = "https://example.com/a b/%41?é#1"

    post = server.as_account(me).upsert_post(f"ext:{external}", content="Hello")

    assert post.external_id == external
    assert server.get_post(f"ext:{external}").id == post.id


def test_an_error_names_the_field(server, me):
    with pytest.raises(fc.InvalidError) as caught:
        server.as_account(me).publish(content="x" * 10_001)

    error = caught.value
    assert (error.status, error.code, error.field) == (422, "too_long", "content")


def test_an_error_does_not_show_the_token(server, site):
    with pytest.raises(fc.FeedsiteError, match="line breaks") as caught:
        server.with_token(f"{site.server_key}\n").list_events()

    assert site.server_key not in str(caught.value)


def test_a_loop_gives_every_post_of_a_feed_and_of_a_poll(server, me):
    client = server.as_account(me)
    since = client.get_feed().since
    posts = [client.publish(content=f"Post {number}").post_id for number in range(5)][::-1]

    assert ids(client.get_feed(limit=2, order="latest")) == posts
    assert sorted(ids(client.get_feed(limit=2))) == sorted(posts)
    wait_for(lambda: ids(client.get_feed(limit=2, since=since)) == posts)


def test_a_publish_whose_answer_is_lost_posts_once(proxied, proxy, me):
    proxy.answers_to_lose = 2

    post = proxied.publish(content="Once").post_id

    assert (ids(proxied.list_account_posts(me)), proxy.answers_to_lose) == ([post], 0)


@pytest.mark.parametrize("key", [None, "form é %41"])
def test_trying_again_with_the_errors_key_posts_once(proxied, proxy, me, key):
    proxy.answers_to_lose = 4
    with pytest.raises(fc.NetworkError) as caught:
        proxied.publish(content="Once", idempotency_key=key)

    post = proxied.publish(content="Once", idempotency_key=caught.value.idempotency_key).post_id

    assert ids(proxied.list_account_posts(me)) == [post]


def test_an_upload_takes_a_path_a_file_or_bytes(server, me, tmp_path):
    client, path = server.as_account(me), tmp_path / "cat.JPG"
    path.write_bytes(picture())

    with path.open("rb") as file:
        uploads = [client.upload(source, alt="A cat") for source in (path, str(path), file)]
    uploads.append(client.upload(picture(), alt="A cat", content_type="image/jpeg"))

    post = client.get_post(client.publish(media_ids=uploads).post_id)
    assert [(file.width, file.alt) for file in post.media] == [(8, "A cat")] * 4


@pytest.mark.parametrize("scope", [["read"], []])
def test_a_signed_token_has_only_its_scope(site, server, me, scope):
    token = fc.sign_token(site.env["FEEDSITE_TOKEN_SECRET"], me, scope=scope)

    with pytest.raises(fc.ForbiddenError, match="scope_missing"):
        server.with_token(token).publish(content="Hello")


def test_a_revoked_token_is_replaced_in_a_call_and_in_a_stream(site, server, me):
    tokens = []

    def get_token():
        tokens.append(fc.sign_token(site.env["FEEDSITE_TOKEN_SECRET"], me))
        return tokens[-1]

    client = server.with_token(get_token)
    client.get_feed()
    server.revoke_tokens(me)
    with client.stream(since=client.get_feed().since) as stream:
        assert len(tokens) == 2
        server.revoke_tokens(me)
        post = server.as_account(me).publish(content="Hello").post_id

        assert ids(next_of(fc.PostsEvent, stream).items) == [post]
    assert len(tokens) == 3


@pytest.mark.parametrize("fault", ["drop_connections", "silence_connections"])
def test_a_stream_gives_what_came_while_it_was_cut_off(server, proxied, proxy, me, fault):
    with proxied.stream(max_silence=2) as stream:
        next_of(fc.UnreadEvent, stream)
        getattr(proxy, fault)()
        post = server.as_account(me).publish(content="Missed").post_id

        assert ids(next_of(fc.PostsEvent, stream).items) == [post]
    assert len(proxy.clients) >= 2


def test_a_stream_tells_of_a_watched_post(server, me):
    client = server.as_account(me)
    post = client.publish(content="Watched").post_id

    with client.stream(watch=[post]) as stream:
        assert ids(next_of(fc.ItemsEvent, stream).items) == [post]
        client.delete_post(post)
        assert next_of(fc.ItemsEvent, stream).gone == [post]


def test_another_thread_ends_a_stream_that_hears_nothing(proxied, proxy):
    stream = proxied.stream(max_silence=3600)
    next_of(fc.UnreadEvent, stream)
    proxy.silence_connections()
    rest = []
    reader = threading.Thread(target=lambda: rest.append(list(stream)), daemon=True)
    reader.start()

    threading.Timer(0.2, stream.close).start()

    reader.join(30)
    assert (rest, len(proxy.clients)) == ([[]], 1)


def test_close_leaves_shared_connections_open(site):
    with httpx.Client() as http:
        fc.Feedsite(site.url, token=site.server_key, http=http).close()
        assert not http.is_closed
    with fc.Feedsite(site.url, token=site.server_key) as server:
        server.as_account("A").close()
        assert server.check_alive().status == "alive"


def test_it_installs_without_django_and_its_manual_prints_what_it_shows(site, tmp_path):
    venv.create(tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    pip = [sys.executable, "-m", "pip", f"--python={python}"]
    subprocess.run([*pip, "install", "--quiet", ROOT / "clients/python"], check=True)
    blocks = docs.blocks("clients/python/README.md")
    program, shown = ("".join(t for k, t in blocks if k == kind) for kind in ("python", "text"))
    (tmp_path / "manual.py").write_text(program.replace("http://localhost:8000", site.url))
    (tmp_path / "cat.jpg").write_bytes(picture())
    env = {
        name: site.env[name] for name in ("PATH", "FEEDSITE_SERVER_KEY", "FEEDSITE_TOKEN_SECRET")
    }

    done = docs.shell(f"{python} manual.py", folder=tmp_path, env=env)

    assert done.stdout == shown
    assert not re.search("(?i)django", subprocess.check_output([*pip, "list"], text=True))
    assert list(tmp_path.glob("venv/lib/*/site-packages/feedsite_client/py.typed"))
