import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.site import running_site
from feedsite.demo.community import STAR
from tests.browser.moderator import moderator  # noqa: F401 - a fixture
from tests.browser.people import DEMO_SETTINGS, Member, new_members, outsider
from tests.remote import Remote

LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

WINDOWS = {"desktop": {"width": 1280, "height": 800}, "phone": {"width": 390, "height": 780}}

expect.set_options(timeout=15_000)


# The scope is not the session, because Django refuses to query while Playwright's event loop runs.
@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.fail("The browser tests need `chromium` on PATH.")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=LOOPBACK_ONLY) as browser,
    ):
        yield browser


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    with running_site(tmp_path_factory.mktemp("demo"), "--demo", env=DEMO_SETTINGS) as site:
        yield site


@pytest.fixture
def new_page(browser):
    """Opens a page with no cookies. An uncaught error or a CSP violation fails the test."""
    errors = []

    def note_violation(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    with ExitStack() as stack:

        def open_page(**options):
            page = stack.enter_context(browser.new_context(**options)).new_page()
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", note_violation)
            return page

        yield open_page
    assert errors == []


@pytest.fixture
def sign_in(site, new_page):
    def sign_in(account, address="/", *, host="127.0.0.1", **options):
        return Member(new_page(**options), site.url.replace("127.0.0.1", host), account, address)

    return sign_in


@pytest.fixture(params=WINDOWS)
def viewport(request):
    return WINDOWS[request.param]


@pytest.fixture
def me(site):
    """Calls the API as a member whom no other test uses, and who follows only STAR."""
    me = Remote(site, *new_members(site, 1))
    for followee in {*me.all_ids(f"/v1/accounts/{me.id}/following")} - {STAR}:
        me.delete(f"/v1/me/following/{followee}")
    return me


@pytest.fixture
def friend(site, me):
    """A new account that `me` follows."""
    friend = outsider(site)
    me.follow(friend)
    return friend


@pytest.fixture
def visit(me, sign_in, viewport):
    """Opens the demo as `me`. The test runs at desktop and phone widths."""
    return lambda address="/latest": sign_in(me.id, address, viewport=viewport)
