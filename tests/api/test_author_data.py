import pytest

DATA = {"badge": "gold"}


@pytest.fixture
def post(app, pair):
    reader, author = pair
    app.account("author", data=DATA)
    post = author.publish("#run", external_id="1")
    author.publish(reply_to=post)
    reader.add("likes", post)
    reader.add("saves", post)
    app.catch_up()
    return post


@pytest.mark.parametrize(
    "path",
    [
        *("me/feed", "me/likes", "me/saves", "accounts/author/posts", "tags/run/posts"),
        *("posts", "posts/ext:1", "posts/ext:1/replies"),
    ],
)
def test_an_author_has_data_only_when_it_is_asked_for(pair, post, path):
    def author(include):
        answer = pair[0].get(f"/v1/{path}", include=include, ids=post if path == "posts" else None)
        return answer.get("items", [answer])[0]["author"]

    assert author("author_data")["data"] == DATA
    assert "data" not in author(None)


def test_nested_authors_have_their_data_too(app, pair, post):
    reader = pair[0]
    reader.follow(quoter := app.account("quoter", data={"badge": "blue"}))
    repost = reader.repost(quoter.publish(quote_of=post))
    quoter.publish(aggregate_key="k")
    app.catch_up()

    original = reader.item(repost, include="author_data")["repost_of"]
    aggregate = reader.page(include="author_data")["items"][0]["aggregate"]

    assert original["author"]["data"] == aggregate["accounts"][0]["data"] == {"badge": "blue"}
    assert original["quote"]["author"]["data"] == DATA


def test_changed_data_is_shown_at_once(app, pair, post):
    pair[0].page(include="author_data")

    app.account("author", data={"badge": "none"})

    assert pair[0].page(include="author_data")["items"][0]["author"]["data"] == {"badge": "none"}


@pytest.mark.parametrize("method", ["PATCH", "PUT"])
def test_an_edit_takes_include_and_is_not_made_if_it_is_unknown(pair, post, method):
    author, edit = pair[1], (method, "/v1/posts/ext:1", {"content": "New"})

    assert author.refusal(*edit, include="all") == (400, "invalid_parameter")
    assert author.item(post)["content"] == "#run"
    assert author.ok(*edit, include="author_data")["author"]["data"] == DATA
