"""Publishing, editing and reporting in the demo, also over a bad connection."""

import io

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.browser.people import button, link

pytestmark = pytest.mark.slow

PUBLISH = "**/v1/me/feed"


def attach(author, content=None):
    if content is None:
        Image.new("RGB", (64, 48), "teal").save(png := io.BytesIO(), "PNG")
        content = png.getvalue()
    with author.page.expect_file_chooser() as chooser:
        button(author.page, "Add a picture").click()
    chooser.value.set_files({"name": "picture.png", "mimeType": "image/png", "buffer": content})


def write(author, text):
    draft = author.page.get_by_label("What is new?")
    draft.fill(text)
    button(author.main, "Post").click()
    return draft


def lose_the_answer(route):
    route.fetch()
    route.abort()


def latest_texts(account):
    return [post["content"] for post in account.get(f"/v1/accounts/{account.id}/posts")["items"]]


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_picture_is_shown_by_its_preview_and_opens_whole(me, sign_in, host):
    author = sign_in(me.id, "/latest", host=host)

    attach(author)
    author.page.get_by_label("Describe the picture").fill("All teal")
    write(author, "Look at this")

    preview = author.post("Look at this").get_by_alt_text("All teal")
    expect(preview).to_have_js_property("naturalWidth", 64)
    preview.click()
    whole = author.dialog.get_by_alt_text("All teal")
    expect(whole).to_have_js_property("naturalWidth", 64)
    [file] = me.get(f"/v1/accounts/{me.id}/posts")["items"][0]["media"]
    assert file["preview_url"].endswith(preview.get_attribute("src"))
    assert file["url"].endswith(whole.get_attribute("src"))


def test_a_refusal_is_in_plain_words_and_the_draft_is_kept(visit):
    author = visit()
    problem = author.page.get_by_role("alert")

    attach(author, b"")
    draft = write(author, "Not a picture")
    expect(problem).to_have_text("That file is empty or too large. Choose another one.")
    attach(author, b"plain text")
    button(author.main, "Post").click()
    expect(problem).to_contain_text("That kind of file cannot be posted.")

    author.page.reload()
    expect(draft).to_have_value("Not a picture")


def test_trying_again_after_a_lost_answer_posts_once(visit, me):
    author = visit()
    author.page.route(PUBLISH, lose_the_answer)
    attach(author)
    draft = write(author, "Only once")
    expect(author.page.get_by_role("alert")).to_contain_text("The site cannot be reached.")

    author.page.unroute(PUBLISH)
    button(author.main, "Try again").click()

    expect(draft).to_have_value("")
    expect(author.posts.filter(has_text="Only once")).to_have_count(1)
    assert latest_texts(me).count("Only once") == 1


def test_a_draft_that_changed_after_a_lost_answer_is_not_posted_unasked(me, sign_in):
    author = sign_in(me.id)
    author.page.route(PUBLISH, lose_the_answer)
    write(author, "First wording")
    expect(button(author.main, "Try again")).to_be_visible()
    author.page.unroute(PUBLISH)

    draft = write(author, "Second wording")
    expect(author.page.get_by_role("alert")).to_contain_text("Your earlier text was posted")
    assert latest_texts(me)[0] == "First wording"

    button(author.main, "Post").click()
    expect(draft).to_have_value("")
    assert latest_texts(me)[:2] == ["Second wording", "First wording"]


def test_text_typed_during_a_slow_publish_is_kept(visit):
    author, held = visit(), []
    author.page.route(PUBLISH, lambda route: held.append(route))
    with author.page.expect_request(PUBLISH):
        draft = write(author, "One thought.")

    draft.press_sequentially(" And another")
    held[0].continue_()

    expect(author.posts.first.locator(".text")).to_have_text("One thought.")
    expect(draft).to_have_value("And another")


def test_the_reason_of_a_report_outlasts_a_click_outside_and_escape(visit, friend):
    friend.publish("Buy now")
    reader = visit()
    reason = reader.page.get_by_label("What is wrong?")
    reader.choose("Report", reader.post("Buy now"))
    reason.fill("A long explanation")

    reader.page.mouse.click(5, 5)
    expect(reason).to_be_visible()
    reader.page.keyboard.press("Escape")
    reader.choose("Report", reader.post("Buy now"))

    expect(reason).to_have_value("A long explanation")
    reader.send_report("A long explanation")


def test_an_edit_and_a_delete_reach_the_quotes_of_a_post(visit, me):
    me.publish("Tea at fuor")
    author = visit()
    original, quote = author.post("Edited"), author.post("Do come")

    button(author.post("Tea at fuor"), "Quote").click()
    author.page.get_by_label("Add your thoughts").fill("Do come")
    button(author.dialog, "Post").click()
    expect(quote).to_contain_text("Tea at fuor")

    author.choose("Edit", author.posts.nth(1))
    author.dialog.get_by_label("Text").fill("Tea at four")
    button(author.dialog, "Save changes").click()
    expect(original).to_contain_text("Tea at four")
    expect(quote).to_contain_text("Tea at four")

    author.choose("Delete", author.posts.nth(1))
    button(author.dialog, "Delete").click()
    expect(quote).to_contain_text("The quoted post is not available")
    expect(author.post("Tea at four")).to_be_hidden()


def test_tags_and_mentions_become_links_and_the_audience_is_kept(visit, me, friend):
    author = visit()
    author.page.get_by_label("Who can see it").select_option("Followers only")
    author.page.reload()

    write(author, f"Hello @{friend.id} and @nobody_at_all #{friend.id}")

    post = author.post("nobody_at_all")
    expect(post).to_contain_text("Followers only")
    expect(post.locator(".text a")).to_have_text([f"@{friend.id}", f"#{friend.id}"])
    link(post, f"#{friend.id}").click()
    expect(author.heading).to_have_text(f"#{friend.id}")
    expect(author.posts).to_have_count(1)
