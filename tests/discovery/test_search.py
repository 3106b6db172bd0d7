import pytest

from accounts import search as account_search
from discovery import post_search, search_limits
from posts import word_search
from tests.app import costs, ids_of, redis_down

POSTS, ACCOUNTS = "/v1/search/posts", "/v1/search/accounts"


def posts(viewer, q, **query):
    return viewer.all_ids(POSTS, q=q, **query)


def accounts(viewer, q, **query):
    return viewer.all_ids(ACCOUNTS, q=q, **query)


def test_a_post_in_japanese_or_chinese_is_found_by_one_of_its_words(app):
    ann, bob = app.accounts("ann bob")
    tokyo, noodles = ann.publish("今日は東京でラーメンを食べた"), ann.publish("我喜欢吃面条")

    assert [posts(bob, q) for q in ("東京", "ラーメン", "面条", "京都")] == [
        *([tokyo], [tokyo], [noodles], []),
    ]


def test_a_search_needs_every_word_and_takes_an_author_a_tag_and_types(app):
    ann, bob = app.accounts("ann bob")
    plain = ann.publish("Café by the river")
    run = ann.publish("River cafe", type="run", tags=["Dawn"])
    ride = bob.publish("river #dawn", type="ride")
    reply = bob.publish("Which river?", reply_to=plain)
    bob.repost(plain)

    assert posts(bob, "RIVER", limit=1) == [reply, ride, run, plain]
    assert posts(bob, "river café") == posts(bob, "river", author="ann", limit=1) == [run, plain]
    assert posts(bob, "river", tag="#DAWN", limit=1) == posts(bob, "#dawn river") == [ride, run]
    assert posts(bob, "river", types="run,ride", limit=1) == [ride, run]
    assert posts(bob, "river", types="post,run", limit=1) == [reply, run, plain]
    assert posts(bob, "river", author="nobody") == posts(bob, "?!", tag="dawn") == []
    assert posts(bob, "run") == posts(bob, ":run") == posts(bob, " ") == []


def test_a_search_finds_only_what_the_viewer_may_see_and_wants(app):
    me, friend, muted, blocker, banned, ann = app.accounts("me friend muted blocker banned ann")
    private, quiet = app.account("private", private=True), app.account("quiet", discoverable=False)
    club = app.group("club", private=True, members=[ann])
    for author in (muted, blocker, banned, private, quiet):
        author.publish("word")
    ann.publish("word", to=[club.id])
    ann.publish("word", audience="followers")
    ann.publish("word", **{"except": ["me"]})
    hidden, removed, edited = (ann.publish("word") for _ in range(3))
    shown = friend.publish("word", audience="followers")
    me.follow(friend), me.add("mutes", muted), me.add("hidden", hidden), blocker.add("blocks", me)
    app.suspend("banned"), app.take_down(removed), ann.edit(edited, content="other")

    with redis_down():
        assert posts(me, "word") == [shown]


def test_the_server_key_alone_finds_only_what_a_stranger_may(app):
    ann, bob, stranger = app.accounts("ann bob stranger")
    private, quiet = app.account("private", private=True), app.account("quiet", discoverable=False)
    club = app.group("club", private=True, members=[ann])
    private.publish("#word"), quiet.publish("#word"), ann.publish("#word", to=[club.id])
    bob.follow(ann)
    bob.publish("#word", reply_to=ann.publish("#word", audience="followers"))
    public = ann.publish("#word")

    for path, query in ((POSTS, {"q": "word"}), ("/v1/tags/word/posts", {})):
        assert app.server.get(path, **query)["items"] == [stranger.item(public)]
    assert [accounts(app.server, q) for q in ("private", "club", "quiet")] == [
        *(["private"], ["club"], []),
    ]


def test_a_page_is_full_behind_many_hidden_matches(app, monkeypatch):
    monkeypatch.setattr(post_search, "MAX_CHECKED_AT_ONCE", 4)
    me, ann, noisy = app.accounts("me ann noisy")
    wanted = ann.publish_many(2)
    noisy.publish_many(20)
    me.add("mutes", noisy)

    assert me.get(POSTS, q="hello", limit=2) == {
        "items": [me.item(post) for post in wanted],
        "next": None,
    }


def test_a_search_that_runs_out_of_time_goes_on_from_its_cursor(app, monkeypatch):
    monkeypatch.setattr(search_limits, "MAX_SECONDS", 0)
    monkeypatch.setattr(word_search, "MAX_POSTS_READ", 5)
    monkeypatch.setattr(word_search, "MAX_MATCHES_READ", 1)
    monkeypatch.setattr(account_search, "MAX_SCANNED", 2)
    me, *others = app.accounts("me a1 a2 a3 a4 a5")
    made = [(one, one.publish()) for one in others * 2]
    made.insert(0, (me, me.publish(created_at="2020-01-01T00:00:00Z")))
    for one in others[2:4]:
        me.add("mutes", one)

    for limit in (1, 20):
        found = posts(me, "hello", limit=limit)
        assert found == [post for one, post in reversed(made) if one not in others[2:4]]
        assert accounts(me, "a", limit=limit) == ["a1", "a2", "a5"]
    assert ids_of(me.get(ACCOUNTS, q="a")) == ["a1", "a2"]
    assert len(me.get(POSTS, q="hello")["items"]) == 3


def test_accounts_are_found_by_the_start_of_an_id_or_name_and_an_exact_id_is_first(app):
    named = {
        "ann": "Ann Anders",
        "Ann": "",
        "ANNA": "Zoe",
        "7": "anne",
        "8": "Jo Annan",
        "9": "Joann",
    }
    me, *_ = [app.account(handle, name=name) for handle, name in named.items()]
    app.group("annals")

    for limit in (1, 20):
        assert accounts(me, "Ann", limit=limit) == ["Ann", "ann", "ANNA", "annals", "8", "7"]
    assert accounts(me, "ann", kind="person", limit=2) == ["ann", "Ann", "ANNA", "8", "7"]
    assert accounts(me, "ann", kind="group") == ["annals"]
    assert accounts(me, "jo an") == ["8"]
    assert accounts(me, "%") == accounts(me, "a_n") == accounts(me, " ") == []
    assert accounts(me, "\u0301") == []
    assert me.get(ACCOUNTS, q="zoe")["items"] == [me.get("/v1/accounts/ANNA")]


def test_account_search_ignores_letter_case_and_accents_in_any_script(app):
    searches = {
        "Éloïse": ["élo", "ELOI"],
        "Дмитрий": ["дми", "ДМИТРИЙ"],
        "Οδυσσέας": ["ΟΔΥΣΣΕΑΣ"],
        "Straße": ["STRASSE"],
        "İlker": ["ilk"],
        "山田太郎": ["山田"],
        "\ufdfa" * 200: ["\ufdfa" * 200],
    }
    me, _ = app.accounts("me Ñandú")
    for number, name in enumerate(searches):
        app.account(str(number), name=name)

    for number, texts in enumerate(searches.values()):
        assert [accounts(me, text) for text in texts] == [[str(number)]] * len(texts)
    assert accounts(me, "ñAN") == ["Ñandú"]


def test_account_search_leaves_out_hidden_and_unwanted_accounts(app):
    me, muted, blocked, blocker, *_ = app.accounts("me x1 x2 x3 x4 x5")
    followed, quiet = (app.account(handle, discoverable=False) for handle in ("x6", "x7"))
    app.account("x8", private=True)
    me.add("mutes", muted), me.add("blocks", blocked), blocker.add("blocks", me)
    me.follow(followed), app.suspend("x4"), app.server.delete("/v1/accounts/x5")

    assert accounts(me, "x") == ["x6", "x8"]
    assert [n for n in range(1, 9) if accounts(me, f"x{n}")] == [6, 8]
    assert accounts(quiet, "x7") == ["x7"]


@pytest.mark.parametrize("path", [POSTS, ACCOUNTS])
def test_a_bad_query_is_refused(app, path):
    me = app.account("me")

    assert me.refusal("GET", path) == (400, "missing_parameter")
    assert me.refusal("GET", path, q="x" * 201) == (422, "too_long")
    assert me.refusal("GET", path, q="a\0") == (422, "invalid_text")
    assert me.refusal("GET", path, q="a", cursor="x") == (400, "cursor_invalid")


def test_searches_are_limited_for_each_account_even_with_redis_down(app, settings):
    settings.FEEDSITE_RATE_LIMITS, settings.FEEDSITE_SEARCHES_PER_MINUTE = True, 2
    ann, bob = map(app.user, app.accounts("ann bob"))
    ann.get(POSTS, q="a"), ann.get(ACCOUNTS, q="a")

    with redis_down():
        assert ann.refusal("GET", POSTS, q="a") == (429, "rate_limited")
    assert ann.call("GET", ACCOUNTS, q="a")["Retry-After"]
    assert accounts(bob, "ann") == ["ann"]
    assert [accounts(app.server, "ann") for _ in range(3)] == [["ann"]] * 3


def test_more_results_cost_no_more_statements(app):
    me, *_ = app.accounts("me a1 a2 a3 a4 a5")
    spent = []
    for limit in (1, 4):
        with costs() as cost:
            assert len(me.get(ACCOUNTS, q="a", limit=limit)["items"]) == limit
        spent.append(cost())

    assert spent == [(4, 0)] * 2
