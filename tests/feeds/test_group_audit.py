from django.core.management import call_command


def test_a_groups_own_feed_need_not_hold_its_members_posts(app, capsys):
    club, member = app.account("club", kind="group"), app.account("member")
    member.follow(club)
    club.page()
    member.publish(to=["club"])
    app.catch_up()

    call_command("audit")

    assert "lacks" not in capsys.readouterr().out
    assert club.feed() == []
