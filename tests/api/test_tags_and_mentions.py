from urllib.parse import quote

import pytest


def tagged(viewer, tag, **query):
    return viewer.all_ids(f"/v1/tags/{quote(tag)}/posts", **query)


@pytest.mark.parametrize(
    ("content", "tags"),
    [
        ("#Run, (#trail_10k) and #run again.", ["Run", "trail_10k"]),
        ("#пробежка #दौड़ #جري", ["пробежка", "दौड़", "جري"]),
        ("今日は#ランニング", ["ランニング"]),
        ("C# a#b https://a.example/#top &#39; #12 #", []),
        (" ".join(f"#t{n}" for n in range(21)), [f"t{n}" for n in range(20)]),
    ],
)
def test_tags_are_the_hash_words_of_the_text(people, content, tags):
    ann = people[0]

    post = ann.publish(content)

    assert ann.item(post)["tags"] == tags
    assert all(tagged(ann, tag) == [post] for tag in tags)


@pytest.mark.parametrize("tags", [[], ["swim"]])
def test_given_tags_replace_those_of_the_text(people, tags):
    ann = people[0]

    post = ann.publish("#run", tags=tags)

    assert (ann.item(post)["tags"], tagged(ann, "run")) == (tags, [])
    assert tagged(ann, "swim") == [post] * len(tags)


@pytest.mark.parametrize(
    ("written", "asked"),
    [("Café", "CAFE\u0301"), ("Straße", "STRASSE"), ("\uff52\uff55\uff4e", "#Run"), ("c++", "C++")],
)
def test_a_tag_matches_in_any_case_and_unicode_form(people, written, asked):
    post = people[0].publish(tags=[written])

    assert tagged(people[1], asked) == [post]


def test_a_tag_matches_no_plain_word_and_no_longer_tag(people):
    people[0].publish("run #running")

    assert tagged(people[0], "run") == []


def test_tags_follow_the_text_through_an_edit(people):
    ann = people[0]
    post = ann.publish("#run")

    assert ann.edit(post, content="#swim")["tags"] == ["swim"]
    assert (tagged(ann, "run"), tagged(ann, "swim")) == ([], [post])


def test_a_tags_pages_are_full_and_latest_first(people):
    ann, bob, _ = people
    posts = []
    for _ in range(4):
        posts.insert(0, ann.publish("#run"))
        ann.publish("#run", audience="followers")

    pages = list(bob.pages("/v1/tags/run/posts", limit=2))

    assert [[item["id"] for item in page["items"]] for page in pages] == [posts[:2], posts[2:]]


def test_a_tag_leaves_out_what_is_muted_hidden_blocked_or_gone(app, people):
    ann, bob, cat = people
    kept, hidden, deleted, taken_down = (bob.publish("#run") for _ in range(4))
    blocker, muted_group = app.account("blocker"), app.group("club", members=[bob])
    for author, to in ((cat, None), (blocker, None), (bob, ["club"])):
        author.publish("#run", to=to)
    assert len(tagged(ann, "run")) == 7

    ann.add("hidden", hidden)
    ann.add("mutes", cat)
    ann.add("mutes", muted_group)
    blocker.add("blocks", ann)
    bob.delete(f"/v1/posts/{deleted}")
    app.take_down(taken_down)

    assert tagged(ann, "run") == [kept]


@pytest.mark.parametrize("timeline", ["ann", "club"])
def test_a_timeline_that_is_not_discoverable_is_found_only_by_followers(app, people, timeline):
    ann, bob, cat = people
    app.group("club", members=[ann])
    bob.follow(app.account(timeline, discoverable=False))

    post = ann.publish("#run", to=[timeline])

    assert [tagged(viewer, "run") for viewer in people] == [[post], [post], []]
    assert cat.sees(post)


def test_with_discovery_off_the_tag_call_is_404_and_posts_keep_their_tags(people, settings):
    settings.FEEDSITE_DISCOVERY, ann = False, people[0]

    assert ann.item(ann.publish("#run"))["tags"] == ["run"]
    assert ann.refusal("GET", "/v1/tags/run/posts") == (404, "no_such_call")


def test_mentions_are_the_given_accounts_and_none_comes_from_the_text(people):
    ann = people[0]

    assert ann.item(ann.publish("@bob"))["mentions"] == []
    assert ann.item(ann.publish(mentions=["cat", "bob", "cat"]))["mentions"] == ["cat", "bob"]


def test_a_mention_lets_nobody_see_more(app, people):
    ann, bob, _ = people

    public = ann.publish(mentions=["bob"])
    for_followers = ann.publish(mentions=["bob"], audience="followers")
    app.catch_up()

    assert (bob.sees(public), bob.sees(for_followers), bob.feed()) == (True, False, [])


def test_a_post_takes_twenty_tags_and_fifty_mentions(app, people):
    most = {"tags": [f"t{n}" for n in range(20)], "mentions": [f"a{n}" for n in range(50)]}
    app.accounts(" ".join(most["mentions"]))

    item = people[0].item(people[0].publish(**most))

    assert {name: item[name] for name in most} == most


@pytest.mark.parametrize(
    ("field", "value", "code"),
    [
        ("tags", [f"t{n}" for n in range(21)], "too_many"),
        ("tags", ["x" * 101], "too_long"),
        ("tags", ["two words"], "invalid_field"),
        ("tags", ["#"], "invalid_field"),
        ("tags", ["a\0"], "invalid_text"),
        ("mentions", [f"a{n}" for n in range(51)], "too_many"),
        ("mentions", ["nobody"], "account_unknown"),
    ],
)
def test_bad_tags_and_mentions_are_refused(people, field, value, code):
    problem = people[0].call("POST", "/v1/me/feed", {"content": "x", field: value}).json()

    assert (problem["status"], problem["code"], problem["field"]) == (422, code, field)
