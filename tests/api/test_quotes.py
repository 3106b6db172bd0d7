import pytest


def test_a_quote_holds_the_quoted_item_and_is_counted_until_it_is_deleted(people):
    ann, bob, cat = people
    post = bob.publish()
    quote = cat.publish(quote_of=post)

    item = ann.item(quote)
    assert (item["quote_id"], item["quote"]) == (post, ann.item(post))
    assert item["quote"]["counts"] == {"likes": 0, "replies": 0, "reposts": 0, "quotes": 1}
    cat.delete(f"/v1/posts/{quote}")
    assert ann.item(post)["counts"]["quotes"] == 0


def test_a_quote_goes_one_level_deep(people):
    ann, bob, cat = people
    first = ann.publish()

    quoted = ann.item(cat.publish(quote_of=bob.publish(quote_of=first)))["quote"]

    assert (quoted["quote_id"], quoted["quote"]) == (first, None)


def test_quoting_a_repost_quotes_its_original(people):
    ann, bob, cat = people
    post = ann.publish()

    assert cat.item(cat.publish(quote_of=bob.repost(post)))["quote"]["id"] == post


@pytest.mark.parametrize(
    ("method", "path", "account", "body"),
    [
        ("PUT", "/v1/me/blocks/bob", "ann", None),
        ("PUT", "/v1/me/blocks/ann", "bob", None),
        ("PUT", "/v1/me/mutes/bob", "ann", None),
        ("PUT", "/v1/accounts/bob", None, {"private": True}),
        ("PUT", "/v1/accounts/bob/suspension", None, None),
        ("PUT", "/v1/posts/ext:quoted/takedown", None, None),
        ("DELETE", "/v1/posts/ext:quoted", "bob", None),
        ("DELETE", "/v1/accounts/bob", None, None),
    ],
)
def test_a_viewer_gets_the_quoters_words_and_none_of_a_hidden_post(
    app, people, method, path, account, body
):
    ann, bob, cat = people
    ann.follow(cat)
    quote = cat.publish("Look", quote_of=bob.publish("Hidden words", external_id="quoted"))
    repost = app.account("dev").repost(quote)
    app.catch_up()
    assert ann.page()["items"][0]["quote"]["content"] == "Hidden words"

    app.server.ok(method, path, body, headers=account and {"Feedsite-Account": account})

    for page in ("me/feed", "accounts/cat/posts", f"posts/{quote}", f"posts/{repost}"):
        text = ann.call("GET", f"/v1/{page}").content
        assert b"Look" in text
        assert b"Hidden words" not in text
        assert b'"bob"' not in text


def test_only_a_post_that_could_be_reposted_can_be_quoted(app, people):
    ann, bob, cat = people
    ann.follow(bob, cat)
    app.account("cat", private=True)
    for_followers = bob.publish(audience="followers")

    for post in (for_followers, cat.publish()):
        assert ann.refused_post(quote_of=post) == (403, "not_repostable")
    assert cat.refused_post(quote_of=for_followers) == (404, "post_not_found")
    assert ann.refused_post(quote_of="first") == (400, "invalid_post_id")
