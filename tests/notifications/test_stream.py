"""What a stream sends. The site's timer is off, so each event shows that its stream was woken."""

import pytest

from benchmarks.waiting import wait_for
from notifications.stream.polling import PAGE_SIZE
from tests.app import Caller
from tests.notifications.streaming import live_on, streaming_rig

ORIGIN = "https://app.example"
PER_ACCOUNT = 3


@pytest.fixture(scope="module")
def rig(tmp_path_factory, pytestconfig):
    settings = {
        "FEEDSITE_PULL_ABOVE": "2",
        "FEEDSITE_CORS_ORIGINS": ORIGIN,
        "FEEDSITE_STREAMS_PER_ACCOUNT": str(PER_ACCOUNT),
    }
    if cluster := pytestconfig.cluster:
        for node in cluster.primaries():
            node.client.flushall()
        settings |= cluster.settings
    with (
        streaming_rig(tmp_path_factory.mktemp("stream"), **settings) as rig,
        rig.switches.on("no sweep"),
    ):
        yield rig
        assert "Traceback" not in rig.site.output()


@pytest.fixture
def live(rig):
    with live_on(rig) as live:
        yield live


def test_it_starts_now_and_sends_the_page_of_a_poll(live):
    reader, author = live.pair()
    live.wait_until_delivered(author.publish("Before"))
    since = reader.page()["since"]
    stream = live.open(live.user(reader, scope="read"), include="author_data")

    post = author.publish()

    event, polled = stream.next("posts"), reader.page(since=since, include="author_data")
    assert stream.headers["Content-Type"] == "text/event-stream"
    assert event.ids == [post]
    assert event.data == polled | {"since": event.id}
    assert reader.poll(event.id)[0] == []


def test_it_sends_own_posts_and_those_of_groups_and_pulled_authors(live):
    reader, star = live.pair()
    group, stranger = live.account(kind="group", posting="anyone"), live.account()
    reader.follow(group)
    for _ in range(2):
        live.account().follow(star)
    star.publish()
    is_pulled = "SELECT NOT still_pushed FROM feeds_pulledauthor WHERE account_id = %s"
    wait_for(lambda: live.rig.sql(is_pulled, live.rig.number_of(star)))
    stream = live.open(reader)

    for author, to in ((star, star), (stranger, group), (reader, reader)):
        post = author.publish(to=[to.id])
        assert stream.next("posts").ids == [post]


def test_it_takes_types(live):
    reader, author = live.pair()
    stream = live.open(reader, types="run,ride")

    author.publish()
    run = author.publish(type="run")

    assert stream.posts_through(run) == [run]


def test_line_breaks_in_a_post_do_not_break_its_event(live):
    reader, author = live.pair()
    stream = live.open(reader)

    body = '{"content": "a\\n\\nevent: end\u2028", "data": {\r\n\r\n"a":\r"b\\n"\n\n}}'
    live.publish_raw(author, body.encode())

    [item] = stream.next("posts").data["items"]
    assert (item["content"], item["data"]) == ("a\n\nevent: end\u2028", {"a": "b\n"})


def test_it_shows_nothing_that_a_read_would_hide(live):
    reader, author = live.pair()
    muted, blocking, left, suspended = others = [live.account() for _ in range(4)]
    reader.follow(*others)
    since = reader.page()["since"]
    for other in others:
        other.publish()
    author.delete(f"/v1/posts/{author.publish()}")
    live.server.put(f"/v1/posts/{author.publish()}/takedown")
    author.publish(**{"except": [reader.id]})
    reader.add("mutes", muted)
    blocking.add("blocks", reader)
    reader.unfollow(left)
    live.server.put(f"/v1/accounts/{suspended.id}/suspension")

    stream = live.open(reader, since=since)
    muted.publish()
    last = author.publish()

    assert stream.posts_through(last) == [last]


def test_it_resumes_from_the_last_id_even_before_any_post(live):
    reader, author = live.pair()
    old = reader.page()["since"]
    with live.open(reader) as stream:
        pass

    first = author.publish()
    with live.open(reader, headers={"Last-Event-ID": stream.last_id}) as stream:
        assert stream.next("posts").ids == [first]
    second = author.publish()

    stream = live.open(reader, since=old, headers={"Last-Event-ID": stream.last_id})
    assert stream.next("posts").ids == [second]


def test_the_id_moves_only_with_the_last_page_of_what_was_waiting(live):
    reader, author = live.pair()
    since = reader.page(types="post")["since"]
    author.publish(type="run")
    waiting = author.publish_many(PAGE_SIZE + 1)
    live.wait_until_delivered(waiting[0])

    stream = live.open(reader, since=since, types="post")

    first, last = stream.next("posts"), stream.next("posts")
    assert (first.ids, last.ids) == (waiting[:PAGE_SIZE], waiting[PAGE_SIZE:])
    assert (first.id, first.data["since"], first.data["next"]) == (since, since, None)
    assert reader.poll(last.id)[0] == []

    # This post arrives while the stream has a page to send, and is not part of those pages.
    with live.rig.switches.on("hold stream"):
        stream = live.connect(reader, since=since, types="post")
        live.rig.held()
        live.wait_until_delivered(later := author.publish())
    assert stream.posts_through(later) == [*waiting, later]


def test_the_unread_count_follows_the_inbox_on_every_device(live):
    fan, author = live.pair()
    wait_for(lambda: author.get("/v1/me/notifications/unread")["count"])
    devices = [live.connect(author), live.connect(live.user(author))]

    def counts():
        return [stream.next("unread").data["count"] for stream in devices]

    assert counts() == [1, 1]
    through = author.get("/v1/me/notifications")["through"]
    author.put("/v1/me/notifications/read", {"through": through})
    assert counts() == [0, 0]
    fan.add("likes", author.publish())
    assert counts() == [1, 1]
    author.add("mutes", fan)
    assert counts() == [0, 0]


def test_watched_posts_are_sent_when_they_change(live):
    reader, author = live.pair()
    post, unchanged = author.publish(external_id=author.id), author.publish()
    secret = author.publish(**{"except": [reader.id]})
    stream = live.open(reader, watch=f"ext:{author.id},{unchanged},{secret},1")

    first = stream.next("items")
    assert first.data == {
        "items": [reader.item(post), reader.item(unchanged)],
        "gone": [secret, "1"],
    }
    for change in (lambda: author.add("likes", post), lambda: author.edit(post, content="New")):
        change()
        assert stream.next("items").data == {"items": [reader.item(post)], "gone": []}
    author.delete(f"/v1/posts/{post}")
    assert stream.next("items").data == {"items": [], "gone": [f"ext:{author.id}"]}


def test_a_watched_post_is_gone_for_any_reason_that_hides_it(live):
    reader, group = live.account(), live.account(kind="group", private=True, posting="anyone")
    authors = [live.account() for _ in range(6)]
    blocking, suspended, private, erased, _, member = authors
    for account in (reader, member):
        account.follow(group)
        group.add("follow-requests", account)
    posts = [author.publish(to=[(group if author is member else author).id]) for author in authors]
    changes = [
        lambda: blocking.add("blocks", reader),
        lambda: live.server.put(f"/v1/accounts/{suspended.id}/suspension"),
        lambda: live.server.put(f"/v1/accounts/{private.id}", {"private": True}),
        lambda: live.server.delete(f"/v1/accounts/{erased.id}"),
        lambda: live.server.put(f"/v1/posts/{posts[4]}/takedown"),
        lambda: group.remove("followers", reader),
    ]

    for post, change in zip(posts, changes, strict=True):
        with live.open(reader, watch=post) as stream:
            assert stream.next("items").ids == [post]
            change()
            assert stream.next("items").data == {"items": [], "gone": [post]}


@pytest.mark.parametrize("code", ["token_expired", "token_revoked", "account_unknown"])
def test_it_ends_with_its_token(live, code):
    account = live.account()
    user = live.user(account, expires_in=2 if code == "token_expired" else 3_600)
    stream = live.open(user)

    if code != "token_expired":
        tokens = "/tokens" if code == "token_revoked" else ""
        live.server.delete(f"/v1/accounts/{account.id}{tokens}")

    assert stream.next("end").data["code"] == code
    assert list(stream) == []
    assert live.refusal(user) == (401, code)


def test_bad_requests_are_refused_before_it_starts(live):
    account, other = live.pair()
    group = live.account(kind="group")
    live.server.put(f"/v1/accounts/{group.id}/admins/{account.id}")

    assert live.refusal(Caller())[0] == 401
    assert live.refusal(live.user(account, scope="publish"))[0] == 403
    assert live.refusal(live.user(account, acting_as=group)) == (403, "group_not_allowed")
    assert live.refusal(account, since=other.page()["since"]) == (400, "since_invalid")
    assert live.refusal(account, headers={"Last-Event-ID": "x"}) == (400, "since_invalid")
    assert live.refusal(account, watch="first") == (400, "invalid_post_id")
    assert live.refusal(account, watch=",".join(map(str, range(1, 102)))) == (422, "too_many")


def test_an_account_has_a_limit_and_a_closed_stream_frees_its_place(live):
    reader, author = live.pair()
    first, *others = [live.open(reader) for _ in range(PER_ACCOUNT)]

    assert live.refusal(reader) == (429, "too_many_streams")
    live.open(author)
    first.close()
    others.append(live.open(reader))

    post = author.publish()
    assert [stream.next("posts").ids for stream in others] == [[post]] * PER_ACCOUNT


def test_a_page_on_another_origin_may_open_it(live):
    account, origin = live.account(), {"Origin": ORIGIN}
    asking = origin | {"Access-Control-Request-Method": "GET"}

    allowed = account.call("OPTIONS", "/v1/me/stream", headers=asking)

    assert allowed["Access-Control-Allow-Origin"] == ORIGIN
    assert allowed["Access-Control-Allow-Headers"] == "Authorization, *"
    assert live.open(account, headers=origin).headers["Access-Control-Allow-Origin"] == ORIGIN
