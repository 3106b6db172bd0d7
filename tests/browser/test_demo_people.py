"""Follows, privacy, groups and the bell in the demo."""

import pytest
from playwright.sync_api import expect

from benchmarks.waiting import wait_for
from tests.browser.people import button, link, outsider
from tests.remote import Remote

pytestmark = pytest.mark.slow


def test_a_follow_and_an_unfollow_change_the_counts_and_the_open_feed(visit, friend):
    friend.publish("Shipping forecast")
    reader = visit()
    post = reader.post("Shipping forecast")

    reader.open_author("Shipping forecast")
    expect(link(reader.main, "1 follower")).to_be_visible()
    button(reader.main, "Following").click()
    expect(link(reader.main, "0 followers")).to_be_visible()
    reader.page.go_back()
    expect(reader.heading).to_have_text("Home")
    expect(post).to_be_hidden()

    reader.page.go_forward()
    button(reader.main, "Follow").click()
    expect(link(reader.main, "1 follower")).to_be_visible()
    reader.page.go_back()
    expect(reader.heading).to_have_text("Home")
    expect(post).to_be_visible()


def test_a_follow_in_the_sidebar_changes_the_feed_beside_it(site, me, sign_in):
    [suggested] = me.get("/v1/me/suggestions", limit=1)["items"]
    Remote(site, suggested["id"]).publish(f"Welcome, {me.id}")
    reader = sign_in(me.id, "/latest")
    expect(reader.posts.first).to_be_visible()

    row = reader.page.get_by_role("complementary").locator(".person", has_text=suggested["name"])
    button(row, "Follow").click()

    expect(reader.posts.first).to_contain_text(f"Welcome, {me.id}")


def test_a_block_asks_first_and_is_listed_until_it_is_lifted(visit, me, friend):
    friend.publish("Something rude")
    reader = visit()

    reader.choose("Block", reader.post("Something rude"))
    expect(reader.dialog).to_contain_text("A block ends follows in both directions")
    button(reader.dialog, "Cancel").click()
    assert me.all_ids("/v1/me/blocks") == []
    reader.choose("Block", reader.post("Something rude"))
    button(reader.dialog, "Block").click()
    expect(reader.toast).to_contain_text("Blocked")
    expect(reader.post("Something rude")).to_be_hidden()

    reader.go("Settings", "Blocked accounts")
    button(reader.person(friend), "Unblock").click()
    reader.expect_empty_list("You have blocked nobody")


def test_a_mute_empties_the_feed_of_an_account_and_is_listed(visit, friend):
    friend.publish("Something dull")
    reader = visit()

    reader.choose("Mute", reader.post("Something dull"))
    expect(reader.post("Something dull")).to_be_hidden()
    reader.go("Settings", "Muted accounts")
    button(reader.person(friend), "Unmute").click()
    reader.expect_empty_list("You have muted nobody")

    reader.page.go_back()
    reader.page.go_back()
    expect(reader.post("Something dull")).to_be_visible()


def test_a_private_account_answers_its_requests(site, visit, me):
    owner = visit("/settings")
    switch = owner.page.get_by_role("switch", name="Private account")
    switch.click()
    expect(switch).to_be_checked()
    welcome, unwelcome = outsider(site), outsider(site)
    for asker in (welcome, unwelcome):
        asker.follow(me)

    owner.go("Notifications")
    button(owner.post(welcome.name), "Accept").click()
    expect(owner.toast).to_contain_text("Accepted")
    owner.go("Settings", "Follow requests")
    button(owner.person(unwelcome), "Decline").click()
    owner.expect_empty_list("No requests are waiting")
    followers = me.all_ids(f"/v1/accounts/{me.id}/followers")
    assert (welcome.id in followers, unwelcome.id in followers) == (True, False)

    owner.page.go_back()
    switch.click()
    button(owner.dialog, "Make public").click()
    expect(switch).not_to_be_checked()


def test_a_private_group_opens_when_the_request_is_accepted(site, visit, me):
    group = outsider(site, kind="group", private=True)
    group.publish("Members only")
    reader = visit("/groups")

    button(reader.person(group), "Ask to join").click()
    expect(button(reader.person(group), "Requested")).to_be_visible()
    link(reader.main, group.name).click()
    expect(reader.main).to_contain_text("Your request is waiting")
    expect(reader.posts).to_have_count(0)

    group.put(f"/v1/me/follow-requests/{me.id}")
    expect(reader.post("Members only")).to_be_visible()
    reader.page.get_by_label(f"Post to {group.name}").fill("Glad to be here")
    button(reader.main, "Post").click()
    expect(link(reader.post("Glad to be here"), group.name)).to_be_visible()
    reader.go("Groups")
    expect(reader.main.get_by_role("region", name="Your groups")).to_contain_text(group.name)


def test_an_admin_answers_the_requests_to_its_group(site, visit, me):
    group, asker = outsider(site, kind="group", private=True), outsider(site)
    Remote(site).put(f"/v1/accounts/{group.id}/admins/{me.id}")
    asker.follow(group)
    admin = visit(f"/accounts/{group.id}")

    link(admin.main, "Requests to join").click()
    button(admin.person(asker), "Accept").click()
    admin.expect_empty_list("No requests are waiting")

    admin.page.go_back()
    expect(link(admin.main, "1 member")).to_be_visible()


def test_the_bell_counts_live_and_opening_it_marks_all_as_read(site, visit, me):
    post, fan = me.publish("Ring my bell"), outsider(site)
    me.put("/v1/me/notifications/read", {"through": me.get("/v1/me/notifications")["through"]})
    reader = visit()
    bell = link(reader.navigation, "Notifications")

    fan.add("likes", post)
    fan.publish("Ding", reply_to=post)
    expect(bell).to_have_accessible_name("Notifications, 2 unread")
    bell.click()

    expect(reader.post(f"{fan.name} liked your post")).to_contain_text("Ring my bell")
    expect(bell).to_have_accessible_name("Notifications")
    wait_for(lambda: me.get("/v1/me/notifications/unread")["count"] == 0)
    link(reader.main, f"{fan.name} replied").click()
    expect(reader.posts).to_contain_text(["Ring my bell", "Ding"])


def test_search_finds_posts_and_people_and_a_suggestion_can_be_dismissed(visit, me, friend):
    friend.publish(f"The word is {friend.id}")
    reader = visit("/explore")

    reader.main.get_by_role("searchbox").fill(friend.id)
    reader.page.keyboard.press("Enter")
    expect(reader.posts).to_contain_text(["The word is"])
    link(reader.main, "People and groups").click()
    expect(button(reader.person(friend), "Following")).to_be_visible()

    [first] = me.get("/v1/me/suggestions", limit=1)["items"]
    reader.go("Explore", "Who to follow")
    row = reader.main.locator(".person", has_text=first["name"])
    button(row, "Do not suggest").click()
    expect(row).to_be_hidden()
    assert first["id"] not in me.all_ids("/v1/me/suggestions")
