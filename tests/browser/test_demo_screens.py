"""The demo's screens: their addresses, their layout, and what they show when loading fails."""

import pytest
from playwright.sync_api import expect

from feedsite.demo.community import READER, STAR, members
from tests.browser.people import button, link, new_members, outsider
from tests.remote import Remote

pytestmark = pytest.mark.slow

LONG = "w" * 150

# Each address, with its heading and an element that shows it has loaded.
SCREENS = {
    "/": ("Home", ".post"),
    "/latest": ("Home", ".quoted"),
    "/for-you": ("Home", ".post"),
    "/posts/{post}": ("Thread", ".nested"),
    "/explore": ("Explore", ".trends .row"),
    "/explore/people": ("Explore", ".person"),
    "/explore/search/posts/screens": ("Search", ".post"),
    "/explore/search/accounts/visitor": ("Search", ".person"),
    "/explore/tags/screens": ("#screens", ".post"),
    "/groups": ("Groups", ".person"),
    "/accounts/{group}": ("Visitor", ".post"),
    "/accounts/{group}/requests": ("Requests to join", ".person"),
    "/accounts/{author}": (LONG, ".post"),
    "/accounts/{author}/followers": ("Followers", ".person"),
    "/accounts/{me}/following": ("Followed by", ".person"),
    "/notifications": ("Notifications", ".notification"),
    "/saved": ("Saved", ".post"),
    "/saved/likes": ("Saved", ".post"),
    "/settings": ("Settings", ".switch"),
    "/settings/requests": ("Follow requests", ".person"),
    "/settings/muted": ("Muted accounts", ".person"),
    "/settings/blocked": ("Blocked accounts", ".person"),
    "/switch": ("Switch account", ".choice"),
    "/accounts/%": ("Not found", ".note"),
}

SMALL_TARGETS = """() => [...document.querySelectorAll("a, button, input, select, textarea")]
  .filter((control) => control.checkVisibility())
  .filter((control) => Math.min(control.offsetWidth, control.offsetHeight) < 44)
  .map((control) => control.outerHTML)"""


@pytest.fixture(scope="module")
def ids(site):
    """Gives one member something on every screen, with words too long for a line."""
    me = Remote(site, *new_members(site, 1))
    author = outsider(site, name=LONG, data={"bio": LONG})
    group, asker = outsider(site, kind="group", private=True), outsider(site)
    Remote(site).put(f"/v1/accounts/{me.id}", {"private": True})
    Remote(site).put(f"/v1/accounts/{group.id}/admins/{me.id}")
    me.follow(author, group)
    group.put(f"/v1/me/follow-requests/{me.id}")
    asker.follow(me, group)
    post = author.publish(f"{LONG} #screens #a @{me.id}", mentions=[me.id], data={"place": LONG})
    author.publish("An answer", reply_to=me.publish("A reply", reply_to=post))
    me.publish("A quote", quote_of=post, to=[group.id])
    for kind in ["likes", "saves"]:
        me.add(kind, post)
    for kind in ["mutes", "blocks"]:
        me.add(kind, outsider(site))
    return {"me": me.id, "author": author.id, "group": group.id, "post": post}


def test_every_screen_has_an_address_fits_the_window_and_is_easy_to_tap(
    sign_in, viewport, ids, subtests
):
    member = sign_in(ids["me"], "/settings", viewport=viewport)

    for address, (heading, content) in SCREENS.items():
        with subtests.test(address):
            member.page.evaluate("address => { location.hash = address }", address.format(**ids))
            expect(member.heading).to_contain_text(heading)
            expect(member.main.locator(content).first).to_be_visible()
            assert member.page.evaluate(SMALL_TARGETS) == []
            assert member.main.evaluate("main => main.scrollWidth <= main.clientWidth")
            assert member.page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_long_words_do_not_make_a_small_phone_scroll_sideways(sign_in, ids):
    reader = sign_in(ids["me"], f"/posts/{ids['post']}", viewport={"width": 320, "height": 640})

    text = reader.post("#screens").locator(".text").bounding_box()

    assert text["x"] + text["width"] <= 320
    assert reader.page.evaluate("document.documentElement.scrollWidth <= 320")


def test_back_returns_through_profiles_to_the_same_place_and_a_reload_keeps_the_tab(
    sign_in, viewport
):
    reader = sign_in(READER, viewport=viewport)
    first_page = reader.read("Latest")
    tenth = reader.posts.nth(9)

    link(tenth, "@").click()
    link(reader.main.get_by_role("region", name="Profile"), "follower").click()
    reader.main.locator(".person a").first.click()
    expect(reader.page.get_by_role("region", name="Profile")).to_have_count(1)
    expect(reader.dialog).to_have_count(0)
    button(reader.main, "Back").click()
    expect(reader.heading).to_contain_text("Followers")
    reader.page.go_back()
    reader.page.go_back()

    expect(reader.heading).to_have_text("Home")
    expect(tenth).to_be_in_viewport()
    assert reader.shown_ids()[:20] == first_page
    reader.page.reload()
    expect(reader.main.locator(".tabs [aria-current]")).to_have_text("Latest")


def test_the_picker_leads_to_the_address_that_was_opened_and_can_switch(site, new_page, viewport):
    page = new_page(viewport=viewport)
    page.goto(f"{site.url}/#/groups")
    expect(page.get_by_role("searchbox")).to_be_visible()
    assert page.evaluate(SMALL_TARGETS) == []

    page.get_by_role("button", name=members()[READER]).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Groups")
    link(page, "Switch account").click()
    page.get_by_label("Search 200 accounts").fill(f"@{STAR}")
    page.get_by_role("button", name=members()[STAR]).click()

    expect(link(page, f"Your profile: {members()[STAR]}")).to_be_visible()
    expect(page.get_by_role("heading", level=1)).to_have_text("Home")


@pytest.mark.parametrize(
    ("broken", "words"),
    [
        ("**/demo/app.js", "The demo could not be loaded"),
        ("**/demo/members", "The demo could not be loaded"),
        ("**/demo/members/*/tokens", "The demo could not be loaded"),
        ("**/v1/me/feed?*", "The site cannot be reached"),
    ],
)
def test_a_failed_first_load_says_so_and_can_be_tried_again(sign_in, viewport, broken, words):
    reader = sign_in(READER, "/latest", viewport=viewport)
    reader.page.route(broken, lambda route: route.abort())
    reader.page.reload()
    expect(reader.main).to_contain_text(words)

    reader.page.unroute(broken)
    reader.main.get_by_text("Try again").click()

    expect(reader.posts.first).to_be_visible()
    assert reader.page.url.endswith("#/latest")


def test_a_first_load_offers_to_try_again_only_when_it_is_slow(site, new_page):
    page = new_page()
    page.route("**/demo/app.js", lambda route: None)
    page.goto(site.url, wait_until="commit")
    expect(page.get_by_text("Loading the demo")).to_be_visible()
    offer = page.get_by_text("Try again")

    at_first = """link => {
        for (const animation of link.getAnimations()) animation.currentTime = 0;
        return getComputedStyle(link).visibility;
    }"""
    page.wait_for_function("() => document.getAnimations().length")
    assert offer.evaluate(at_first) == "hidden"
    expect(offer).to_be_visible()


def test_a_failed_like_can_be_tried_again(visit, friend):
    friend.publish("Like me")
    reader = visit()
    reader.page.route("**/v1/me/likes/*", lambda route: route.fulfill(status=500, body="Traceback"))

    button(reader.post("Like me"), "Like").click()
    expect(reader.toast).to_contain_text("The site has a problem at the moment.")
    reader.page.unroute("**/v1/me/likes/*")
    button(reader.toast, "Try again").click()

    expect(button(reader.post("Like me"), "Like 1")).to_have_attribute("aria-pressed", "true")


@pytest.mark.parametrize(
    ("address", "words"),
    [("/posts/1", "This post was deleted"), ("/accounts/nobody", "This account does not exist")],
)
def test_an_address_of_nothing_says_so(sign_in, address, words):
    expect(sign_in(READER, address).main).to_contain_text(words)


def test_the_keyboard_is_enough(site, new_page, viewport):
    page = new_page(viewport=viewport)
    page.goto(f"{site.url}/#/latest")
    text = f"No mouse at {viewport['width']} pixels"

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
    page.keyboard.type(text)
    page.keyboard.press("Control+Enter")
    post = page.get_by_role("article").filter(has_text=text)
    tab_to(more := button(post, "More"))
    page.keyboard.press("Enter")
    tab_to(button(page.get_by_role("dialog"), "Edit"))
    page.keyboard.press("Escape")
    expect(more).to_be_focused()
    tab_to(like := button(post, "Like"))
    page.keyboard.press("Space")

    expect(like).to_have_attribute("aria-pressed", "true")
    expect(like).to_be_focused()
