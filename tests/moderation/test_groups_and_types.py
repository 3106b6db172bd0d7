"""What the console shows of groups, and of posts that are more than text."""

from accounts.queries import get
from moderation.admin import base
from tests.moderation.staff import queue, report


def test_a_post_is_shown_with_all_that_it_points_to(app, pair, moderator):
    reader, author = pair
    app.account("club", kind="group", posting="anyone")
    quoted = reader.publish("The quoted words")
    first = author.publish(
        "The start", type="run", to=["club"], quote_of=quoted, tags=["uphill"], mentions=["reader"]
    )
    reply = author.publish("The answer", reply_to=reader.publish("The middle", reply_to=first))

    page = moderator.screen(f"moderatedpost/{first}").text
    for text in ("<bdi>run</bdi>", "@club", "The quoted words", "#uphill", "Mentions:"):
        assert text in page
    page = moderator.screen(f"moderatedpost/{reply}").text
    assert page.index("The start") < page.index("The middle") < page.index("The answer")


def test_a_post_with_only_data_can_be_read_in_every_list(app, pair, moderator):
    reader, author = pair
    report(reader, author.publish("", type="run", data={"title": "<b>A rude title"}))

    for path in ("case", "moderatedpost", f"case/{queue(app)[0]['id']}"):
        assert "&lt;b&gt;A rude title" in moderator.screen(path).text
    assert "<details open>" in moderator.screen(f"case/{queue(app)[0]['id']}").text


def test_a_group_is_shown_with_its_rule_admins_and_timeline(app, pair, moderator, monkeypatch):
    member, admin = pair
    club = app.account("club", kind="group")
    app.server.put("/v1/accounts/club/admins/author")
    member.follow(club)
    posts = [one.publish(to=["club"]) for one in (member, club, admin, member, club)][::-1]
    member.publish("Not in the group")
    app.take_down(posts[1])
    report(member, club)

    for path in (f"moderatedaccount/{get('club').id}", f"case/{queue(app)[0]['id']}"):
        screen = moderator.screen(path)
        assert "Its members and admins" in screen.text
        assert [one.handle for one in screen.context["admins"]] == ["author"]
        assert [str(post.id) for post in screen.context["timeline"]] == posts
    monkeypatch.setattr(base, "PAGE_SIZE", 1)
    assert moderator.listed("moderatedpost", q="to:club") == posts
    assert moderator.listed("moderatedpost", q="to:club", tab="taken_down") == [posts[1]]
    assert moderator.listed("moderatedpost", q="to:nobody") == []
