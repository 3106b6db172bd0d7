import pytest
from playwright.sync_api import expect


@pytest.mark.slow
def test_the_api_can_be_browsed_and_tried_with_nothing_from_outside(site, new_page):
    page, fetched = new_page(), []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto(f"{site.url}/docs")

    page.get_by_role("button", name="Authorize", exact=True).click()
    form = page.locator(".auth-container", has_text="serverKey")
    form.get_by_role("textbox").fill(site.server_key)
    form.get_by_role("button", name="Apply credentials").click()
    form.get_by_role("button", name="Close").click()
    page.get_by_text("List what moderators").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()

    expect(page.locator(".live-responses-table tbody .response-col_status")).to_have_text("200")
    assert [url for url in fetched if not url.startswith((site.url, "data:"))] == []
