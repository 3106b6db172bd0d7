"""Reading posts in the demo, and reacting to them."""

import pytest
from playwright.sync_api import expect

from feedsite.demo.community import READER
from tests.browser.people import button, link

pytestmark = pytest.mark.slow


def test_each_feed_is_shown_as_the_api_gives_it_and_scrolls_on(sign_in, viewport):
    reader = sign_in(READER, viewport=viewport)

    ranked = reader.read("Ranked")
    assert reader.shown_ids()[:20] == ranked
    latest = reader.read("Latest")
    assert reader.shown_ids()[:20] == latest != ranked
    for last in (19, 39):
        reader.posts.nth(last).scroll_into_view_if_needed()
    expect(reader.posts.nth(59)).to_be_attached()

    with reader.page.expect_response("**/v1/me/for-you*") as answer:
        link(reader.main, "For You").click()
    items = answer.value.json()["items"]
    expect(reader.posts.first).to_be_visible()
    assert reader.shown_ids()[:20] == [(item["repost_of"] or item)["id"] for item in items]
    reasons = {"similar": "Liked by people with your taste", "popular": "Popular or new"}
    beyond = next(item for item in items if item["reason"] in reasons)
    expect(reader.posts.nth(items.index(beyond))).to_contain_text(reasons[beyond["reason"]])


def test_the_stream_brings_new_posts_and_changes_to_shown_ones(visit, friend):
    edited, deleted = friend.publish("Frist"), friend.publish("A mistake")
    reader = visit()
    expect(reader.post("A mistake")).to_be_visible()

    friend.publish("First news")
    friend.publish("Second news")
    friend.ok("PATCH", f"/v1/posts/{edited}", {"content": "Corrected"})
    friend.add("likes", edited)
    friend.delete(f"/v1/posts/{deleted}")

    expect(button(reader.post("Corrected"), "Like 1")).to_be_visible()
    expect(reader.post("A mistake")).to_be_hidden()
    button(reader.page, "2 new posts").click()
    expect(reader.posts.nth(0)).to_contain_text("Second news")
    expect(reader.posts.nth(1)).to_contain_text("First news")
    expect(button(reader.page, "2 new posts")).to_be_hidden()

    button(reader.page, "Make a friend post").click()
    expect(button(reader.page, "1 new post")).to_be_visible()


def test_a_like_and_a_save_show_on_every_screen(visit, friend):
    friend.publish("Worth keeping")
    reader = visit()
    post = reader.post("Worth keeping")

    reader.open_author("Worth keeping")
    button(post, "Like").click()
    button(post, "Save").click()
    expect(button(post, "Save")).to_have_attribute("aria-pressed", "true")
    reader.page.go_back()
    expect(reader.heading).to_have_text("Home")
    expect(button(post, "Like 1")).to_have_attribute("aria-pressed", "true")

    reader.go("Saved")
    expect(reader.posts).to_have_count(1)
    button(post, "Save").click()
    reader.expect_empty_list("Posts that you save appear here")
    link(reader.main, "Likes").click()
    expect(button(post, "Save")).to_have_attribute("aria-pressed", "false")


def test_an_undone_repost_loses_its_card(visit, me, friend):
    post = friend.publish("Pass it on")
    me.unfollow(friend)
    me.add("reposts", post)
    reader = visit()
    expect(reader.posts.first).to_contain_text("You reposted")

    button(reader.post("Pass it on"), "Repost 1").click()

    expect(reader.post("Pass it on")).to_be_hidden()


def test_a_hidden_post_leaves_the_feed_until_that_is_undone(visit, me, friend):
    post = friend.publish("Not for me")
    reader = visit()

    reader.choose("Hide from my feed", reader.post("Not for me"))
    expect(reader.post("Not for me")).to_be_hidden()
    assert post not in [item["id"] for item in me.get("/v1/me/feed", order="latest")["items"]]

    button(reader.toast, "Undo").click()
    expect(reader.post("Not for me")).to_be_visible()


def test_a_thread_gets_new_replies_when_it_is_reopened_and_while_it_is_open(visit, friend):
    post = friend.publish("Any questions?")
    reader = visit()
    link(reader.post("Any questions?"), "Replies").click()
    reader.expect_empty_list("No replies yet")
    reader.page.go_back()

    first = friend.publish("While you were away", reply_to=post)
    reader.page.go_forward()
    expect(reader.post("While you were away")).to_be_visible()

    friend.publish("While you are here", reply_to=post)
    expect(reader.post("While you are here")).to_be_visible()
    link(reader.post("While you were away"), "Replies").click()
    expect(reader.main.locator(".target")).to_contain_text("While you were away")
    reader.page.get_by_label("Reply to").fill("An answer")
    button(reader.main, "Reply").click()
    expect(reader.posts).to_contain_text(["Any questions?", "were away", "An answer", "are here"])
    [answer] = friend.get(f"/v1/posts/{post}/replies", parent=first)["items"]
    assert answer["content"] == "An answer"


def test_the_reply_box_stays_in_view_in_a_long_thread(visit, friend):
    post = friend.publish("A long thread")
    for number in range(25):
        friend.publish(f"Reply {number}", reply_to=post)
    reader = visit(f"/posts/{post}")
    box = reader.page.get_by_label("Reply to")
    expect(reader.posts).to_have_count(26)

    for index in (0, 12, 25, 0):
        reader.posts.nth(index).scroll_into_view_if_needed()
        expect(box).to_be_in_viewport(ratio=1)
    box.fill("The last word")
    button(reader.main, "Reply").click()

    expect(reader.posts.nth(26)).to_contain_text("The last word")
    expect(reader.posts.nth(26)).to_be_in_viewport()


def test_a_web_address_is_a_link(visit, friend):
    address = "https://example.com/a?b=1#c"
    friend.publish(f"See {address}. Not javascript:alert(1)")

    links = visit().post("See ").locator(".text a")

    expect(links).to_have_text([address])
    expect(links).to_have_attribute("href", address)
    expect(links).to_have_attribute("rel", "noopener noreferrer")


@pytest.mark.parametrize("text", ["word " * 1500, "word\n" * 100], ids=["words", "lines"])
def test_a_long_post_is_folded_until_it_is_asked_for(visit, friend, viewport, text):
    friend.publish(text)
    reader = visit()
    card = reader.post("word word")
    assert card.bounding_box()["height"] < viewport["height"]

    button(card, "Show the whole post").click()

    expect(button(card, "Show the whole post")).to_have_count(0)
    assert card.bounding_box()["height"] > viewport["height"]
    assert reader.page.url.endswith("#/latest")
