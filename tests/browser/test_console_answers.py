"""What the console tells a moderator: who is who, why a post is not shown, and what ranks."""

from itertools import count

import pytest
from playwright.sync_api import expect

from benchmarks.site import running_site
from tests.browser.moderator import Moderator, password_of
from tests.ops.helpers import SMALL
from tests.remote import Remote

pytestmark = pytest.mark.slow

_numbers = count(10_000)


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def viewport(request):
    return {"width": request.param, "height": 844}


@pytest.fixture
def page(site, new_page, viewport):
    moderator = Moderator(new_page(viewport=viewport), site.url)
    moderator.log_in(password_of(site))
    return moderator.page


@pytest.fixture
def word():
    """A word that nothing else on the shared site has. Its `upper` and `capitalize` differ."""
    return f"word{next(_numbers)}"


def person(site, handle, **profile):
    Remote(site).put(f"/v1/accounts/{handle}", profile)
    return Remote(site, handle)


def expect_to_fit(page):
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def search(page, site, screen, text):
    page.goto(f"{site.url}/admin/moderation/{screen}/")
    page.locator("#content").get_by_role("searchbox").fill(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect_to_fit(page)
    return page.locator("#content tbody tr")


def test_people_are_found_by_name_and_two_ids_are_never_confused(site, page, word):
    lower = person(site, word, name=f"Inés {word}x Silva", discoverable=False)
    upper = person(site, word.upper(), name="Tom Oak")
    reporter = person(site, f"r{word}")
    for author, text in ((lower, "By the lower"), (upper, "By the upper")):
        post = author.publish(text)
        reporter.ok("POST", "/v1/reports", {"post_id": post, "reason": "Spam"})
    reporter.publish("A mention", mentions=[word])
    choices = page.get_by_role("region", name="Matching accounts")

    expect(search(page, site, "moderatedaccount", f"{word}x ines")).to_contain_text(["Silva"])

    rows = search(page, site, "case", word.capitalize())
    expect(rows).to_have_count(0)
    expect(choices).to_contain_text("Which account do you mean?")
    choices.get_by_role("link", name="Tom Oak").click()
    expect(rows).to_have_count(1)
    expect(rows).to_contain_text("By the upper")

    rows = search(page, site, "moderatedpost", f"@{word}X")
    expect(rows).to_contain_text(["A mention", "By the lower"])
    page.get_by_role("link", name="Only its own posts").click()
    expect(rows).to_have_count(1)

    Remote(site).put(f"/v1/accounts/{word}/suspension", {"reason": "Sells pills"})
    expect(search(page, site, "auditentry", f"silva {word}")).to_contain_text("Sells pills")


def test_the_inspector_names_a_waiting_request_and_a_repost(site, page, word):
    reader = person(site, f"r{word}", name=f"Rita {word}")
    quiet = person(site, f"q{word}", name="Quentin", private=True)
    friend, stranger = (person(site, letter + word, name=f"Sam {word}") for letter in "fs")
    reader.follow(quiet, friend)
    secret, shared = quiet.publish("A secret"), stranger.publish("Pass it on")
    repost = friend.repost(shared)
    answer = page.get_by_role("region", name="Answer")

    def ask(viewer, post):
        page.goto(f"{site.url}/admin/moderation/inspection/")
        page.get_by_label("Why does the account").fill(viewer)
        page.get_by_label("not see the post").fill(post)
        with page.expect_navigation():
            page.get_by_role("button", name="Explain").click()
        expect_to_fit(page)

    ask(word, f"Post {secret}")
    page.get_by_role("link", name=f"Rita {word}").click()
    expect(answer).to_contain_text("They cannot see it")
    expect(answer).to_contain_text("They have asked to follow Quentin")
    expect(answer).to_be_in_viewport(ratio=1)

    ask(f"rita {word}", f"{site.url}/admin/moderation/moderatedpost/{shared}/")
    expect(answer).to_contain_text("It is in their feed, through a repost")
    answer.get_by_role("link", name=f"Post {repost}").click()
    expect(page.get_by_role("heading", name=f"Post {repost}")).to_be_visible()


_OPERATOR_AND_MODEL = """
from tests.factories import RankerFactory
from tests.feeds.helpers import newest_first_model
from django.contrib.auth.models import User
User.objects.create_superuser("operator", password="a long password")
newest_first_model()
RankerFactory(feed="for_you", score=0.3, won=False, against_default=True)
"""


@pytest.fixture(scope="module")
def new_site(browser, tmp_path_factory):
    """A site with one like, so that it never trains, and a stored model for each feed."""
    with running_site(tmp_path_factory.mktemp("rankers"), "--no-worker", env=SMALL) as site:
        site.run("shell", "-c", _OPERATOR_AND_MODEL)
        person(site, "reader").add("likes", person(site, "author").publish())
        yield site


def test_the_rankers_screen_says_what_is_live_and_what_is_next(new_site, new_page, viewport):
    page = new_page(viewport=viewport)
    page.goto(f"{new_site.url}/admin/ranking/ranker/")
    page.get_by_label("Username").fill("operator")
    page.get_by_label("Password").fill("a long password")
    page.get_by_role("button", name="Log in").click()
    home, for_you, coming = (
        page.get_by_role("region", name=name)
        for name in ("Home feed", "For You", "What happens next")
    )

    def choose(action):
        page.get_by_role("row").filter(has_text="Home feed").get_by_role("checkbox").check()
        page.get_by_label("Action:").select_option(action)
        with page.expect_navigation():
            page.locator("button[name=index]").click()

    expect(for_you).to_contain_text("They scored 0.400")
    expect(for_you).to_contain_text("did no better than what was live")
    expect(coming).to_contain_text("it needs 499 more")
    choose("go_live")
    expect(home).to_contain_text("Trained model 1")
    expect_to_fit(page)
    choose("use_default_weights")
    expect(home).to_contain_text("The default weights")
