import io
from datetime import timedelta

import pytest
from django.core.management import call_command
from django.utils import timezone

from core.models import Job, Pass
from discovery.models import TrendingPost, TrendingTag
from discovery.trends import counting, tags
from tests.app import costs, redis_down
from tests.moderation.staff import Staff, log

POSTS, TAGS = "/v1/trending/posts", "/v1/trending/tags"


@pytest.fixture
def crowd(app):
    return app.accounts("a b c d e")


@pytest.fixture
def me(app):
    return app.account("me")


def refresh():
    call_command("ranker", "refresh", stdout=io.StringIO())


def trending_tags(viewer, **query):
    pages = viewer.pages(TAGS, **query)
    return [(item["tag"], item["accounts"]) for page in pages for item in page["items"]]


def ago(**time):
    return (timezone.now() - timedelta(**time)).isoformat()


def like(post, accounts):
    for account in accounts:
        account.add("likes", post)
    return post


def test_a_tag_trends_by_its_distinct_accounts_so_one_account_makes_none(me, crowd):
    for _ in range(10):
        crowd[0].publish("#spam #run")
    for account, text in zip(crowd[1:], ["#RUN #swim", "#run #swim", "#swim", "#run"], strict=True):
        account.publish(text)
    refresh()

    with redis_down():
        assert trending_tags(me, limit=1) == [("run", 4), ("swim", 3)]


def test_a_tag_that_is_used_as_much_as_usual_or_long_ago_does_not_trend(me, crowd):
    for account in crowd:
        account.publish("#daily #old", created_at=ago(hours=30))
        account.publish("#daily")
    for account in crowd[:3]:
        account.publish("#earlier", created_at=ago(hours=20))
        account.publish("#new")
    refresh()

    assert trending_tags(me) == [("new", 3), ("earlier", 3)]


def test_only_public_posts_count_for_a_tag(app, me, crowd):
    a, b, c, *_ = crowd
    club = app.group("club", private=True, members=[me, c])
    private, quiet = app.account("private", private=True), app.account("quiet", discoverable=False)
    me.follow(c, private, quiet), private.add("follow-requests", me)
    for account in (a, b, private, quiet):
        account.publish("#x")
    c.publish("#x", audience="followers")
    c.publish("#x", reply_to=c.publish("#x", **{"except": ["a"]}))
    c.publish("#x", reply_to=c.publish("#x", to=[club.id]))
    refresh()
    assert trending_tags(me) == []

    c.publish("#x")
    refresh()
    assert trending_tags(me) == [("x", 3)]


def test_a_tag_stops_trending_as_soon_as_moderators_remove_its_posts(app, me, crowd):
    posts = [account.publish("#x") for account in crowd]
    crowd[0].publish("#x")
    refresh()

    counts = []
    for post in posts[:4]:
        app.take_down(post)
        counts.append(trending_tags(me))

    assert counts == [[("x", 5)], [("x", 4)], [("x", 3)], []]


def test_a_tag_that_is_larger_than_its_sample_stops_trending_too(app, me, crowd):
    posts = [account.publish("#x") for account in crowd]
    refresh()
    row = TrendingTag.objects.get()
    TrendingTag.objects.update(accounts=row.accounts[:4], acts=row.acts[:4])
    assert trending_tags(me) == [("x", 5)]

    for post in posts[:3]:
        app.take_down(post)

    assert trending_tags(me) == []


@pytest.mark.parametrize(
    "change",
    [
        lambda app, author, post: app.suspend(author.id),
        lambda app, author, post: app.server.delete(f"/v1/accounts/{author.id}"),
        lambda app, author, post: app.account(author.id, private=True),
        lambda app, author, post: app.account(author.id, discoverable=False),
        lambda app, author, post: author.delete(f"/v1/posts/{post}"),
    ],
    ids=["suspended", "erased", "private", "not discoverable", "deleted"],
)
def test_a_post_that_stops_being_public_leaves_trends_at_once(app, me, crowd, change):
    me.follow(crowd[0])
    post, *_ = [account.publish("#x") for account in crowd[:4]]
    like(post, crowd[1:])
    refresh()
    assert (trending_tags(me), me.all_ids(POSTS)) == ([("x", 4)], [post])

    change(app, crowd[0], post)

    assert (trending_tags(me), me.all_ids(POSTS)) == ([("x", 3)], [])


def test_a_tag_that_an_edit_removes_or_that_only_muted_accounts_use_is_left_out(me, crowd):
    post, *_ = [account.publish("#x #y") for account in crowd[:3]]
    refresh()

    crowd[0].edit(post, content="#y")
    assert trending_tags(me) == [("y", 3)]
    me.add("mutes", crowd[0]), me.add("mutes", crowd[1]), crowd[2].add("blocks", me)
    assert (trending_tags(me), trending_tags(crowd[3])) == ([], [("y", 3)])


def test_a_tag_does_not_trend_for_a_viewer_who_is_blocked_from_its_thread(app, me, crowd):
    blocker = app.account("blocker")
    blocker.add("blocks", me)
    first = blocker.publish()
    for account in crowd[:3]:
        account.publish("#x", reply_to=first)
    refresh()

    assert me.all_ids("/v1/tags/x/posts") == []
    assert (trending_tags(me), trending_tags(crowd[3])) == ([], [("x", 3)])


def test_a_tag_trends_for_a_viewer_until_it_has_hidden_all_of_its_posts(me, crowd):
    posts = [account.publish("#x") for account in crowd[:3]]
    refresh()

    seen = []
    for post in posts:
        me.add("hidden", post)
        seen.append(trending_tags(me))

    assert seen == [[("x", 3)], [("x", 3)], []]


def test_a_post_trends_by_other_accounts_public_acts_each_counted_once(app, me, crowd):
    a, b, c, d, e = crowd
    puffed, mixed, liked = a.publish(), b.publish(), e.publish()
    for account in (a, b, c):
        account.add("likes", puffed), account.repost(puffed), account.publish(reply_to=puffed)
    d.add("saves", puffed), d.add("hidden", puffed)
    e.publish(reply_to=puffed, audience="followers")
    a.add("likes", mixed), c.repost(mixed), d.publish(reply_to=mixed)
    like(liked, [a, b, c, d])
    refresh()

    assert me.all_ids(POSTS, limit=1) == [liked, mixed]
    me.add("hidden", liked), me.add("mutes", b)
    assert (me.all_ids(POSTS), app.server.all_ids(POSTS)) == ([], [liked, mixed])


def test_the_server_key_alone_gets_a_trending_post_as_a_stranger_does(app, me, crowd):
    quoted = crowd[0].publish("secret")
    post = like(crowd[1].publish(quote_of=quoted), crowd[2:])
    app.account(crowd[0].id, private=True)
    refresh()

    assert app.server.get(POSTS)["items"] == [me.item(post)] != [app.server.item(post)]


def test_a_post_ranks_lower_if_its_author_usually_gets_as_much(me, crowd):
    star, unknown, *fans = crowd
    like(star.publish(), [unknown, me])
    surprise = like(unknown.publish(), fans)
    usual = like(star.publish(), [*fans, me])
    refresh()

    assert me.all_ids(POSTS) == [surprise, usual]


@pytest.mark.parametrize("undo", ["unlike", "suspend", "erase", "take down"])
def test_an_act_that_is_undone_or_hidden_stops_counting_at_once(app, me, crowd, undo):
    post = like(crowd[0].publish(), crowd[1:3])
    reply = crowd[3].publish(reply_to=post)
    refresh()
    assert me.all_ids(POSTS) == [post]

    {
        "unlike": lambda: crowd[1].remove("likes", post),
        "suspend": lambda: app.suspend("b"),
        "erase": lambda: app.server.delete("/v1/accounts/b"),
        "take down": lambda: app.take_down(reply),
    }[undo]()

    assert me.all_ids(POSTS) == []


def test_erasure_removes_an_account_from_the_stored_trends(app, me, crowd):
    posts = [like(account.publish("#x"), crowd) for account in crowd[:4]]
    refresh()
    gone = TrendingPost.objects.get(post=posts[0]).post.author_id

    app.server.delete("/v1/accounts/a")
    app.catch_up()

    rows = [*TrendingPost.objects.all(), *TrendingTag.objects.all()]
    assert len(rows) == 4
    assert not any(gone in row.accounts for row in rows)


def test_a_pass_reads_only_what_is_new_in_slices_and_finds_an_old_post(
    me, crowd, next_pass, monkeypatch
):
    monkeypatch.setattr("core.jobs.passes.SLICE_ROWS", 2)
    monkeypatch.setattr(counting, "COMMIT_LAG", 0)
    old = crowd[0].publish(created_at=ago(days=400))
    next_pass()
    for account in crowd[:3]:
        account.publish("#new")
        account.publish("#backdated", created_at=ago(hours=1))
    like(old, crowd[1:])

    next_pass()
    assert (trending_tags(me), me.all_ids(POSTS)) == ([("new", 3)], [old])
    Pass.objects.update(last_full=1)
    next_pass()
    assert trending_tags(me) == [("new", 3), ("backdated", 3)]


def test_an_import_starts_a_full_pass(app, me, crowd, next_pass, tmp_path):
    next_pass()
    file = tmp_path / "posts.csv"
    rows = "".join(f"{one.id},{one.id},#x,{ago(hours=2)}\n" for one in crowd)
    file.write_text(f"id,author,content,created_at\n{rows}")

    call_command("import", "posts", str(file), stdout=io.StringIO(), stderr=io.StringIO())
    counting.PASSES.schedule()
    app.catch_up()

    assert trending_tags(me) == [("x", 5)]


def test_trends_end_by_themselves_if_no_worker_runs(me, crowd):
    for account in crowd:
        like(account.publish("#x"), crowd)
    refresh()

    for model in (TrendingPost, TrendingTag):
        assert model.objects.update(
            counted=Pass.objects.get(name=counting.PASSES.kind).until - tags.WINDOW * 2
        )

    assert (trending_tags(me), me.all_ids(POSTS)) == ([], [])


def test_the_server_key_strikes_a_tag_and_restores_it(app, me, crowd):
    posts = [account.publish("#Été") for account in crowd]
    refresh()
    assert app.user(me).refusal("PUT", "/v1/struck-tags/été") == (403, "server_key_required")

    for _ in range(2):
        app.server.put("/v1/struck-tags/ÉTÉ", {"reason": "Spam"})
    assert trending_tags(me) == []
    assert me.all_ids("/v1/tags/été/posts") == posts[::-1]
    assert app.server.get("/v1/struck-tags")["items"] == [{"tag": "ÉTÉ"}]
    for _ in range(2):
        app.server.delete("/v1/struck-tags/été")

    assert trending_tags(me) == [("Été", 5)]
    assert log(app, "action", "tag", "account_id", "reason") == [
        ("strike_tag", "ÉTÉ", None, "Spam"),
        ("restore_tag", "été", None, ""),
    ]


def test_a_moderator_strikes_a_tag_in_the_console(app, me, crowd):
    moderator = Staff("mo", groups=["Moderators"])
    for account in crowd:
        account.publish("#scam")
    refresh()
    assert [tag.spelling for tag in moderator.screen("strucktag").context["trending"]] == ["scam"]

    assert "Give a reason" in moderator.act("strike_tag", tag=["scam", ""])
    assert "A tag must be one word" in moderator.act("strike_tag", tag="a b", reason="x")
    assert "Tag struck: 2" in moderator.act("strike_tag", tag=["scam", "#other"], reason="x")
    assert trending_tags(me) == []
    for screen in ("strucktag", "auditentry"):
        assert b"#scam" in moderator.screen(screen).content
    assert moderator.act("restore_tag", tag="scam", reason="x") == "Tag restored · #scam"
    assert trending_tags(me) == [("scam", 5)]
    assert log(app, "moderator") == [("mo",)] * 3


@pytest.mark.parametrize("path", [POSTS, TAGS])
def test_a_page_of_trends_costs_two_statements(me, crowd, path):
    for account in crowd:
        like(account.publish("#x #y #z"), crowd)
    refresh()
    me.get(path)

    with costs() as cost:
        assert len(me.get(path)["items"]) >= 3

    assert cost() == (2, 0)


def test_with_discovery_off_every_call_is_404_and_no_work_is_done(app, me, settings):
    settings.FEEDSITE_DISCOVERY = False
    reads = [POSTS, TAGS, "/v1/me/suggestions", "/v1/search/posts", "/v1/search/accounts"]
    writes = ["/v1/me/suggestions/me", "/v1/struck-tags/x"]

    refusals = {me.refusal("GET", path, q="x") for path in reads}
    assert refusals | {me.refusal("DELETE", path) for path in writes} == {(404, "no_such_call")}
    counting.PASSES.schedule()
    assert not Job.objects.exists()
    refresh()
    assert not Pass.objects.filter(name=counting.PASSES.kind).exists()
