"""Posts with types, timelines, mentions, tags, quotes and aggregate keys."""

import json

import pytest

from accounts.models import Account
from posts.models import Post, TimelineEntry
from tests.transfer.test_export import erase, feedsite

TIME = "2020-01-01T00:00:00Z"
ROWS = [
    {"id": "plain", "content": "A #Run"},
    {"id": "own", "to": ["asha"], "tags": [], "content": "#not"},
    {"id": "run", "type": "run", "content": "", "data": {"km": 5}, "to": ["team", "asha", "club"]},
    {"id": "inner", "to": ["inner"], "mentions": ["shy", "ben", "shy"], "tags": ["#É", "é", "b"]},
    {"id": "news", "author": "club", "audience": "followers"},
    {"id": "across", "author": "club", "to": ["team"], "aggregate_key": "k"},
    {"id": "keyed", "aggregate_key": "k"},
    {"id": "answer", "author": "shy", "reply_to": "run"},
    {"id": "deeper", "reply_to": "answer", "quote_of": "plain"},
    {"id": "quoting", "author": "ben", "reply_to": "plain", "quote_of": "keyed"},
    {"id": "under", "reply_to": "quoting"},
    {"id": "again", "author": "ben", "content": "", "repost_of": "run"},
    {"id": "quote", "quote_of": "again"},
    {"id": "via", "reply_to": "again"},
]


@pytest.fixture(autouse=True)
def accounts(app):
    make_accounts(app)


def make_accounts(app):
    app.accounts("asha ben")
    app.account("shy", private=True)
    for name in ("club", "team", "inner"):
        app.account(name, kind="group", posting="anyone", private=name == "inner")


def lines(*rows):
    defaults = {"id": "new", "author": "asha", "content": "Hi", "created_at": TIME}
    return "".join(json.dumps(defaults | row) + "\n" for row in rows)


def stored(app):
    """Return the posts and their counts, with names in place of the ids."""
    handles = dict(Account.objects.values_list("id", "handle"))
    names = {post.id: post.external_id or "again" for post in Post.objects.all()}
    same = [
        "type",
        "content",
        "words",
        "tags",
        "aggregate_key",
        "audience",
        "is_plain",
        "under_group_post",
    ]
    posts = {
        names[post.id]: (
            [getattr(post, name) for name in same],
            [names.get(getattr(post, f"{n}_id")) for n in ("reply_to", "in_reply_to", "quote_of")],
            [ids and [handles[one] for one in ids] for ids in (post.timelines, post.mentions)],
            app.server.get(f"/v1/posts/{post.id}")["counts"],
        )
        for post in Post.objects.all()
    }
    entries = ("timeline__handle", "post__external_id", "author__handle", "type", "aggregate_key")
    counts = dict(Account.objects.values_list("handle", "post_count"))
    return posts, set(TimelineEntry.objects.values_list(*entries)), counts


@pytest.mark.parametrize("order", [1, -1], ids=["in order", "reversed"])
def test_an_import_stores_what_the_api_stores(app, run_import, any_batch_size, order):
    app.server.put("/v1/accounts/inner/admins/asha")
    published = {}
    for row in ROWS:
        fields = dict(row)
        name, author = fields.pop("id"), app.account(fields.pop("author", "asha"))
        fields |= {key: published[row[key]] for key in ("reply_to", "quote_of") if key in row}
        if "repost_of" in row:
            published[name] = author.repost(published[row["repost_of"]])
        else:
            published[name] = author.publish(**{"content": "Hi"} | fields, external_id=name)
    expected = stored(app)
    app.wipe()
    make_accounts(app)

    assert run_import("posts", lines(*ROWS[::order])).refusals == []

    assert stored(app) == expected
    assert not app.account("ben").sees("ext:inner")
    assert run_import("posts", lines(*ROWS)).summary.startswith(f"0 added, {len(ROWS)} already")
    feedsite("audit")


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"to": ["zed"]}, "`to` names 'zed', which is not an account"),
        ({"to": ["club", "zed"]}, "`to` names 'zed', which is not an account"),
        ({"to": ["gone"]}, "`to` names 'gone', which is not an account"),
        ({"to": ["ben"]}, "neither a group nor the author"),
        ({"to": []}, "names no timeline"),
        ({"to": ","}, "names no timeline"),
        ({"to": [None]}, "`to`"),
        ({"to": {"id": "club"}}, "`to`"),
        ({"to": [f"g{n}" for n in range(11)]}, "`to`"),
        ({"to": ["inner", "asha"]}, "no other timeline"),
        ({"to": ["club"], "audience": "followers"}, "cannot have the audience"),
        ({"to": ["club"], "reply_to": "open"}, "takes no `to`"),
        ({"to": ["club"], "repost_of": "open", "content": ""}, "takes no `to`"),
        ({"repost_of": "secret", "content": ""}, "cannot be reposted"),
        ({"quote_of": "secret"}, "cannot be quoted"),
        ({"quote_of": "deleted"}, "was deleted"),
        ({"quote_of": "new"}, "`quote_of` names post 'new', which is not here"),
        ({"quote_of": "open", "reply_to": "no"}, "`reply_to` names post 'no'"),
        ({"mentions": ["zed"]}, "`mentions` names 'zed'"),
        ({"tags": "new york, food"}, "must be one word"),
        ({"type": "two words"}, "A type has"),
        ({"type": "run", "content": ""}, "needs `content` or `media`"),
        ({"aggregate_key": "k" * 201}, "`aggregate_key`"),
        ({"edited_at": "2019-01-01"}, "before `created_at`"),
        ({"id": "open", "to": ["inner"]}, "more accounts can see it"),
    ],
    ids=str,
)
def test_a_row_that_breaks_a_rule_is_refused(app, run_import, row, cause):
    app.account("gone", kind="group")
    erase(app, "gone")
    run_import("posts", lines({"id": "open"}, {"id": "secret", "to": "inner"}, {"id": "deleted"}))
    app.server.delete("/v1/posts/ext:deleted")

    [refusal] = run_import("posts", lines(row)).refusals

    assert cause in refusal
    assert Post.objects.count() == 3


def test_lists_in_csv_and_a_mention_of_an_erased_account(app, run_import):
    app.account("gone")
    erase(app, "gone")
    header = "id,author,content,created_at,to,mentions,tags,edited_at\n"

    run_import("posts", header + f'1,asha,Hi,{TIME},"{{club,asha}}",gone ben,"a, #b",2020-02-01\n')

    item = app.server.get("/v1/posts/ext:1")
    assert (item["to"], item["mentions"], item["tags"]) == (["club", "asha"], ["ben"], ["a", "b"])
    assert item["edited_at"].startswith("2020-02-01T00:00:00")


@pytest.mark.parametrize(
    "content",
    [lines({"type": "draft"}), f"id,author,content,created_at,Type\nnew,asha,Hi,{TIME},draft\n"],
)
def test_a_type_that_may_be_a_state_is_read_only_if_the_user_says_so(run_import, content):
    assert "--column type=type" in run_import("posts", content).error
    assert not Post.objects.exists()

    confirmed = run_import("posts", content, "--column", "type=type")
    ordinary = run_import("posts", content.replace("draft", "run").replace("new", "next"))

    assert (
        confirmed.summary == ordinary.summary == "1 added, 0 already present, 0 skipped, 0 refused"
    )
    assert set(Post.objects.values_list("type", flat=True)) == {"draft", "run"}
