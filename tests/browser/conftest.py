import shutil
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect, sync_playwright

from benchmarks.site import running_site
from tests.browser.people import DEMO_SETTINGS, Member, Moderator, password_of

LOOPBACK_ONLY = [
    "--disable-background-networking",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost",
]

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
    def sign_in(account, *, host="127.0.0.1", **options):
        return Member(new_page(**options), site.url.replace("127.0.0.1", host), account)

    return sign_in


@pytest.fixture
def moderator(site, new_page):
    moderator = Moderator(new_page(), site.url)
    moderator.log_in(password_of(site))
    return moderator
