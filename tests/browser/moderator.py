"""What a moderator does in the admin."""

import re
from urllib.parse import urlencode

import pytest

from feedsite.demo.moderator import USERNAME


def password_of(site):
    return re.search(r"Password: (\S+)", site.output())[1]


class Moderator:
    def __init__(self, page, url):
        self.page = page
        self.url = url
        self.screen = page.locator("#content")
        self.banner = page.locator(".messagelist")
        self.reason = page.get_by_label("Reason")

    def new_tab(self):
        return Moderator(self.page.context.new_page(), self.url)

    def button(self, name):
        return self.page.get_by_role("button", name=name).first

    def log_in(self, password):
        self.page.goto(f"{self.url}/admin/login/?next=/admin/")
        self.send_password(password)

    def send_password(self, password):
        self.page.get_by_label("Username").fill(USERNAME)
        self.page.get_by_label("Password").fill(password)
        self.press("Log in")

    def is_logged_in(self):
        self.page.goto(f"{self.url}/admin/")
        return "/login/" not in self.page.url

    def open(self, screen, **query):
        self.page.goto(f"{self.url}/admin/moderation/{screen}/?{urlencode(query)}")

    def row(self, text):
        return self.screen.locator("tbody tr").filter(has_text=text)

    def tick(self, text):
        self.row(text).get_by_role("checkbox").check()

    def case(self, text, *, tab=""):
        """Open the queue, and return the row that holds this text."""
        self.open("case", tab=tab)
        return self.row(text)

    def review(self, text, *, tab=""):
        self.follow(self.case(text, tab=tab).get_by_role("link", name="Review"))

    def follow(self, link):
        """Wait for the screen's script. The server refuses a click that comes before it has run."""
        with self.page.expect_navigation():
            link.click()

    def decide(self, action, reason):
        self.reason.fill(reason)
        self.press(action)

    def press(self, action):
        with self.page.expect_navigation():
            self.button(action).click()


@pytest.fixture
def moderator(site, new_page):
    moderator = Moderator(new_page(), site.url)
    moderator.log_in(password_of(site))
    return moderator
