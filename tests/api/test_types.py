import pytest

from tests.app import ids_of


@pytest.fixture
def typed(app, pair):
    """A token from before, and six runs and swims among other posts, newest first."""
    reader, author = pair
    app.group("club", members=pair)
    since, wanted = reader.page()["since"], []
    for to in (["author"], ["club", "author"], ["author"]):
        for type_ in ("run", "swim"):
            wanted.insert(0, author.publish(type=type_, to=to))
            author.publish_many(2)
    app.catch_up()
    return since, wanted


def test_data_alone_is_enough_for_any_type_but_post(pair):
    author = pair[1]

    item = author.item(author.publish("", type="run", data={"km": 5}))

    assert (item["type"], item["content"], item["data"]) == ("run", "", {"km": 5})
    assert author.refused_post("", data={"km": 5}) == (422, "empty_post")
    assert author.refused_post("", type="run") == (422, "empty_post")


@pytest.mark.parametrize(
    ("path", "order"),
    [("me/feed", "latest"), ("me/feed", "ranked"), ("accounts/author/posts", None)],
)
def test_pages_filtered_by_type_stay_full(pair, typed, path, order):
    pages = list(pair[0].pages(f"/v1/{path}", types="run,swim,run", order=order, limit=2))

    found = [post for page in pages for post in ids_of(page)]
    assert [len(page["items"]) for page in pages[:3]] == [2, 2, 2]
    assert (sorted(found, reverse=True) if order == "ranked" else found) == typed[1]


def test_polls_and_their_count_take_types(pair, typed):
    reader, (since, wanted) = pair[0], typed

    assert reader.poll(since, types="swim", order="latest", limit=2)[0] == wanted[::2]
    assert reader.get("/v1/me/feed/new", since=since, types="swim") == {"count": 3}


def test_a_groups_timeline_takes_types(pair, typed):
    assert pair[0].all_ids("/v1/accounts/club/posts", types="run") == [typed[1][3]]


def test_a_repost_has_its_originals_type(app, pair):
    reader, author = pair
    repost = author.repost(app.account("runner").publish(type="run"))
    app.catch_up()

    assert (reader.feed(types="run"), reader.feed(types="post")) == ([repost], [])


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        *(("type", text, "invalid_field") for text in ("", "a b", "a,b", "a\n", "x" * 65, None)),
        ("aggregate_key", "", "invalid_field"),
        ("aggregate_key", "x" * 201, "too_long"),
    ],
)
def test_a_bad_type_or_aggregate_key_is_refused(pair, field, value, code):
    problem = pair[1].call("POST", "/v1/me/feed", {"content": "x", field: value}).json()

    assert (problem["status"], problem["code"], problem["field"]) == (422, code, field)


@pytest.mark.parametrize("path", ["/v1/me/feed", "/v1/accounts/author/posts"])
def test_a_bad_filter_is_refused(pair, path):
    many = ",".join(f"t{n}" for n in range(21))

    assert pair[0].refusal("GET", path, types="a b") == (422, "invalid_field")
    assert pair[0].refusal("GET", path, types=many) == (422, "too_many")
