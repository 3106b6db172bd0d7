"""What a visitor can do in the demo's client."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from feedsite.demo.community import READER, STAR, members
from tests.browser.people import button, new_members, publish

pytestmark = pytest.mark.slow


def picture_file(content):
    return {"name": "picture.png", "mimeType": "image/png", "buffer": content}


def test_either_order_is_shown_as_the_api_gives_it_and_scrolls_on(sign_in):
    reader = sign_in(READER)

    ranked = reader.read("Ranked")
    assert reader.shown_ids()[:20] == ranked
    latest = reader.read("Latest")
    assert reader.shown_ids()[:20] == latest != ranked

    for last in (19, 39, 59):
        reader.posts.nth(last).scroll_into_view_if_needed()
    expect(reader.posts.nth(79)).to_be_attached()
    expect(reader.posts.locator("img").first).not_to_have_js_property("naturalWidth", 0)


def test_a_button_counts_new_posts_and_puts_them_on_top(site, sign_in):
    author, follower = new_members(site, 2)
    reader = sign_in(follower)

    publish(site, author, "First news")
    publish(site, author, "Second news")
    button(reader.page, "2 new posts").click()

    expect(reader.posts.nth(0)).to_contain_text("Second news")
    expect(reader.posts.nth(1)).to_contain_text("First news")
    expect(button(reader.page, "2 new posts")).to_be_hidden()

    button(reader.page, "Make a friend post").click()
    expect(button(reader.page, "1 new post")).to_be_visible()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_picture_is_published_and_shown(site, sign_in, host):
    author = sign_in(*new_members(site, 1), host=host)
    Image.new("RGB", (64, 48), "teal").save(png := io.BytesIO(), "PNG")

    author.page.get_by_label("What is new?").fill("Look at this")
    with author.page.expect_file_chooser() as chooser:
        button(author.page, "Add a picture").click()
    chooser.value.set_files(picture_file(png.getvalue()))
    author.page.get_by_label("Describe the picture").fill("All teal")
    button(author.page, "Post").click()

    expect(author.posts.first).to_contain_text("Look at this")
    expect(author.posts.first.get_by_alt_text("All teal")).to_have_js_property("naturalWidth", 64)


def test_a_refusal_is_shown_and_the_draft_is_kept(site, sign_in):
    author = sign_in(*new_members(site, 1))
    draft = author.page.get_by_label("What is new?")

    draft.fill("Not a picture")
    author.page.locator("[type=file]").set_input_files(picture_file(b"plain text"))
    with author.page.expect_response("**/v1/me/feed") as answer:
        button(author.page, "Post").click()

    expect(author.toast).to_have_text(answer.value.json()["detail"])
    expect(draft).to_have_value("Not a picture")


def test_likes_reposts_and_replies_are_kept_and_can_be_undone(site, sign_in):
    author, follower = new_members(site, 2)
    publish(site, author, "React to me")
    reader = sign_in(follower)
    post = reader.post("React to me")
    reader.read()

    for name in ["Like", "Repost", "Replies"]:
        button(post, name).click()
    post.get_by_label("Write a reply").fill("Gladly")
    button(post, "Reply").click()
    expect(post.get_by_role("article")).to_contain_text("Gladly")

    reader.read()
    for name in ["Like", "Repost"]:
        expect(button(post, f"{name} 1")).to_have_attribute("aria-pressed", "true")
        button(post, name).click()
        expect(button(post, name)).to_have_attribute("aria-pressed", "false")
    button(post, "Replies 1").click()
    reader.page.once("dialog", lambda question: question.accept())
    button(post.get_by_role("article"), "Delete").click()
    expect(post.locator(".count")).to_have_text(["", "", ""])


def test_following_and_blocking_change_the_feed(site, sign_in):
    reader = sign_in(*new_members(site, 1))
    star = members()[STAR]
    publish(site, STAR, "Shipping forecast")
    reader.read()

    reader.open_author("Shipping forecast")
    button(reader.dialog, "Block").click()
    expect(reader.post("Shipping forecast")).to_be_hidden()
    reader.read()
    expect(reader.post(f"@{STAR}")).to_be_hidden()

    button(reader.page, "People").click()
    reader.dialog.get_by_role("button", name=star).click()
    button(reader.dialog, "Unblock").click()
    expect(reader.toast).to_contain_text("Unblocked")
    row = reader.dialog.locator(".person", has_text=star)
    button(row, "Follow").click()
    expect(button(row, "Following")).to_be_visible()
    reader.page.keyboard.press("Escape")
    reader.read()
    expect(reader.post("Shipping forecast")).to_be_visible()


def test_the_keyboard_is_enough(site, new_page):
    page = new_page()
    page.goto(site.url)

    def tab_to(control):
        expect(control).to_be_visible()
        for _ in range(30):
            page.keyboard.press("Tab")
            if control.evaluate("control => control === document.activeElement"):
                return
        pytest.fail("Tab does not reach it")

    tab_to(page.get_by_role("button", name=members()[READER]))
    page.keyboard.press("Enter")
    tab_to(page.get_by_label("What is new?"))
    page.keyboard.type("No mouse")
    page.keyboard.press("Control+Enter")
    like = button(page.get_by_role("article").filter(has_text="No mouse"), "Like")
    tab_to(like)
    page.keyboard.press("Space")

    expect(like).to_have_attribute("aria-pressed", "true")
    expect(like).to_be_focused()


def test_long_words_do_not_make_a_phone_scroll_sideways(site, sign_in):
    [author] = new_members(site, 1)
    publish(site, author, "w" * 300, data={"place": "w" * 300})

    reader = sign_in(author, viewport={"width": 320, "height": 640})
    reader.read()

    expect(reader.page.locator("html")).to_have_js_property("scrollWidth", 320)
    text = reader.post("www").locator(".text").bounding_box()
    assert text["x"] + text["width"] <= 320
