"""What a member does in the demo's client."""

import re
from itertools import count

from playwright.sync_api import expect

from feedsite.demo import community
from tests.ops.helpers import SMALL, call
from tests.remote import Remote

DEMO_SETTINGS = SMALL | {"FEEDSITE_PULL_ABOVE": "300"}
"""A low threshold needs few fans, so the demo loads much faster."""

_unused = iter([handle for handle in community.members() if handle != community.READER][::-1])
_numbers = count(1000)


def new_members(site, size):
    """Return members whom no other test uses. All but the first follow the first."""
    first, *others = (next(_unused) for _ in range(size))
    for member in (first, *others):
        assert call(site, "PUT", f"/v1/accounts/{member}", {"private": False}) == 200
    for other in others:
        assert call(site, "PUT", f"/v1/me/following/{first}", account=other) == 200
    return first, *others


def outsider(site, **profile):
    """Return a caller for a new account, which the picker does not list. It has a `name`."""
    number = next(_numbers)
    caller = Remote(site, f"visitor_{number}")
    caller.name = f"Visitor {number}"
    Remote(site).put(f"/v1/accounts/{caller.id}", {"name": caller.name, **profile})
    return caller


def publish(site, author, content, **fields):
    assert call(site, "POST", "/v1/me/feed", {"content": content, **fields}, account=author) == 202


def button(within, name):
    """The button with that name, perhaps followed by a count."""
    return within.get_by_role("button", name=re.compile(rf"^{re.escape(name)}( \d+)?$")).first


def link(within, name):
    return within.get_by_role("link", name=name).first


class Member:
    """A tab in which an account has been picked, open at the address after the `#`."""

    def __init__(self, page, url, account, address="/"):
        self.page = page
        self.main = page.get_by_role("main")
        self.heading = self.main.get_by_role("heading", level=1)
        self.posts = self.main.get_by_role("article")
        self.dialog = page.get_by_role("dialog")
        self.toast = page.get_by_role("status")
        self.navigation = page.get_by_role("navigation")
        page.add_init_script(f"sessionStorage['feedsite.account'] ??= '{account}'")
        page.goto(f"{url}/#{address}")
        expect(self.navigation).to_be_visible()

    def post(self, text):
        return self.posts.filter(has_text=text).first

    def person(self, account):
        return self.main.locator(".person", has_text=account.name)

    def expect_empty_list(self, note):
        """A list that has rows holds its note too, hidden, so the note must be visible."""
        expect(self.main.get_by_text(note)).to_be_visible()

    def go(self, *links):
        """Follow a link of the navigation, and then any links of the screens."""
        link(self.navigation, links[0]).click()
        for name in links[1:]:
            link(self.main, name).click()

    def read(self, order="Latest"):
        """Load the feed again, and return the ids on its first page."""
        expect(self.posts.first).to_be_visible()
        with self.page.expect_response(f"**/v1/me/feed?order={order.lower()}") as answer:
            self.main.locator(".tabs").get_by_text(order).click()
        expect(self.posts.first).to_be_visible()
        return [(item["repost_of"] or item)["id"] for item in answer.value.json()["items"]]

    def shown_ids(self):
        return self.posts.evaluate_all("cards => cards.map(card => card.dataset.post)")

    def open_author(self, text):
        link(self.post(text), "@").click()
        expect(self.main.get_by_role("region", name="Profile")).to_be_visible()

    def choose(self, choice, within=None):
        """Pick from the menu of a post, or else of the open profile."""
        button(within or self.main.get_by_role("region", name="Profile"), "More").click()
        self.dialog.get_by_role("button", name=choice).click()

    def report(self, text, reason):
        self.choose("Report", self.post(text))
        self.send_report(reason)

    def send_report(self, reason):
        self.page.get_by_label("What is wrong?").fill(reason)
        button(self.dialog, "Send report").click()
        expect(self.dialog).to_be_hidden()
        expect(self.toast).to_contain_text("Reported")
