"""From a report in the client to a decision in the admin, and back."""

import pytest
from playwright.sync_api import expect

from benchmarks.site import running_site
from tests.browser.moderator import Moderator, password_of
from tests.browser.people import DEMO_SETTINGS, new_members, publish
from tests.ops.helpers import call

pytestmark = pytest.mark.slow


def markup(label):
    return f'{label} "><img src=x class=injected><script>throw 1</script>'


def expect_as_text(within, *labels):
    for label in labels:
        expect(within).to_contain_text(markup(label))
    expect(within.page.locator(".injected")).to_have_count(0)


@pytest.mark.parametrize("screen", ["Rankers", "Dashboard"])
def test_the_demos_moderator_sees_the_rankers_and_the_dashboard(moderator, screen):
    moderator.screen.get_by_role("link", name=screen, exact=True).click()

    expect(moderator.screen.get_by_role("heading", level=1)).to_contain_text(screen)


def test_a_reported_post_is_taken_down_and_restored(site, sign_in, moderator):
    author, *followers = new_members(site, 3)
    publish(site, author, "Buy my miracle cure")
    reporter, bystander = map(sign_in, followers)
    reporter.read()
    post, *others = bystander.read()
    expect(bystander.posts.first).to_contain_text("miracle cure")

    reporter.report("miracle cure", "This is spam")
    expect(moderator.case("miracle cure")).to_contain_text("This is spam")
    moderator.review("miracle cure")
    moderator.decide("Take down", "Spam")

    assert bystander.read()[:19] == others
    assert post not in bystander.read("Ranked")
    expect(bystander.post("miracle cure")).to_be_hidden()

    moderator.review("miracle cure", tab="closed")
    moderator.decide("Restore", "Appeal upheld")

    bystander.read()
    expect(bystander.posts.first).to_contain_text("miracle cure")


def test_a_takedown_holds_for_a_reader_who_is_already_scrolling(site, sign_in, moderator):
    author, *followers = new_members(site, 3)
    publish(site, author, "An older, harmless post")
    publish(site, author, "A pyramid scheme")
    reporter = sign_in(followers[0])
    reporter.read()
    reporter.report("pyramid scheme", "Fraud")
    for number in range(20):
        publish(site, author, f"Filler {number}")
    reader = sign_in(followers[1])
    reader.read()

    moderator.review("pyramid scheme")
    moderator.decide("Take down", "Fraud")
    expect(reader.posts).to_have_count(20)
    reader.posts.last.scroll_into_view_if_needed()

    expect(reader.posts.nth(20)).to_contain_text("An older, harmless post")
    expect(reader.post("pyramid scheme")).to_be_hidden()


def test_markup_stays_text_in_the_client_and_the_admin(site, sign_in, moderator):
    author, follower = new_members(site, 2)
    profile = {"name": markup("N"), "data": {"bio": markup("Bio")}}
    assert call(site, "PUT", f"/v1/accounts/{author}", profile) == 200
    publish(site, author, markup("Post"), data={"place": markup("Place")})
    reader = sign_in(follower)

    reader.read()
    expect_as_text(reader.posts.first, "N", "Post", "Place")
    reader.report(markup("Post"), markup("Why"))
    reader.open_author(markup("Post"))
    expect_as_text(reader.main, "N", "Bio", "Post")
    reader.choose("Report account")
    reader.send_report(markup("Who"))
    expect_as_text(sign_in(author).page.get_by_role("banner"), "N")

    screen = moderator.page.locator("#content")
    expect_as_text(moderator.case(markup("Who")), "N")
    expect_as_text(moderator.case(markup("Why")), "N", "Post")
    moderator.review(markup("Why"))
    expect_as_text(screen, "N", "Post", "Why")
    expect(screen).to_contain_text(markup("Place").replace('"', r"\""))
    moderator.decide("Take down", markup("Because"))
    moderator.page.goto(f"{site.url}/admin/moderation/auditentry/")
    expect_as_text(screen, "N", "Because")


def test_a_script_is_refused_as_an_avatar(site):
    [account] = new_members(site, 1)

    def set_avatar(url):
        return call(site, "PUT", f"/v1/accounts/{account}", {"avatar_url": url})

    assert set_avatar("javascript:alert(1)") == 422
    assert set_avatar(f"{site.url}/demo/logo.svg") == 200


def test_the_login_and_the_client_end_with_the_demo(new_page, tmp_path):
    page = new_page()
    with running_site(tmp_path, "--demo", "--no-worker", env=DEMO_SETTINGS) as demo:
        password = password_of(demo)
        moderator = Moderator(page, demo.url)
        moderator.log_in("not the password")
        assert not moderator.is_logged_in()
        moderator.log_in(password)
        assert moderator.is_logged_in()

    left_over = {"FEEDSITE_DEMO_PASSWORD": password}
    with running_site(tmp_path, "--no-worker", env=DEMO_SETTINGS | left_over) as site:
        # A cookie goes to every port of its host, so the page still holds its session.
        moderator = Moderator(page, site.url)
        assert not moderator.is_logged_in()
        moderator.log_in(password)
        assert not moderator.is_logged_in()
        assert call(site, "GET", "/v1/accounts/asha") == 200
        assert call(site, "GET", "/") == 404
        assert call(site, "POST", "/demo/members/asha/tokens") == 404
