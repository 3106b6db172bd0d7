import pytest
from django.test import Client

from feedsite import urls
from feedsite.demo import community
from feedsite.demo import urls as demo_urls
from tests.app import Caller

urlpatterns = urls.urlpatterns + demo_urls.urlpatterns
in_the_demo = pytest.mark.urls(__name__)

DEMO_CALLS = [
    ("GET", "/"),
    ("GET", "/demo/main.js"),
    ("GET", "/demo/screens/home.js"),
    ("GET", "/demo/feedsite/index.js"),
    ("GET", "/demo/groups"),
    ("PUT", "/demo/members/asha/private"),
    ("GET", "/demo/pictures/1.svg"),
    ("GET", "/demo/members"),
    ("POST", "/demo/members/asha/tokens"),
]


@pytest.fixture(autouse=True)
def accounts(app):
    app.accounts(f"{community.STAR} asha customer")


def call(method, path, host="localhost:8000"):
    return Client(enforce_csrf_checks=True).generic(method, path, headers={"Host": host})


@pytest.mark.parametrize(("method", "path"), DEMO_CALLS)
def test_nothing_of_it_exists_outside_the_demo(method, path):
    assert call(method, path).status_code == 404


@in_the_demo
@pytest.mark.parametrize(("method", "path"), DEMO_CALLS)
def test_it_answers_only_to_a_loopback_host(settings, method, path):
    settings.ALLOWED_HOSTS = ["*"]

    for host in ["127.0.0.1:8000", "localhost", "[::1]:8000"]:
        assert call(method, path, host).status_code < 300
    for host in ["feeds.example", "localhost.example:8000", ""]:
        assert call(method, path, host).status_code == 404


@in_the_demo
def test_it_lists_only_generated_members_with_the_reader_first():
    listed = call("GET", "/demo/members").json()["items"]

    assert [member["id"] for member in listed] == [community.READER, community.STAR]


@in_the_demo
@pytest.mark.parametrize("account", ["customer", "nobody", list(community.members())[1]])
def test_it_does_nothing_for_an_outsider_or_a_missing_member(account):
    assert call("PUT", f"/demo/members/{account}/private").status_code == 404
    assert call("POST", f"/demo/members/{account}/tokens").status_code == 404


@in_the_demo
def test_its_token_is_an_ordinary_user_token():
    asha = Caller(call("POST", "/demo/members/asha/tokens").json()["token"])

    assert asha.get(f"/v1/posts/{asha.publish()}")["author"]["id"] == "asha"
    assert asha.refusal("PUT", "/v1/accounts/asha", {}) == (403, "server_key_required")


@in_the_demo
def test_it_makes_a_member_private_and_public_but_not_by_a_form(app):
    for method, status, private in [
        ("PUT", 200, True),
        ("POST", 405, True),
        ("DELETE", 200, False),
    ]:
        assert call(method, "/demo/members/asha/private").status_code == status
        assert app.server.get("/v1/accounts/asha")["private"] is private


@in_the_demo
def test_it_lists_the_groups_that_can_be_discovered(app):
    app.server.put("/v1/accounts/choir", {"kind": "group", "private": True})
    app.server.put("/v1/accounts/secret", {"kind": "group", "discoverable": False})

    assert call("GET", "/demo/groups").json()["items"] == ["choir"]


@in_the_demo
def test_the_page_may_run_only_its_own_scripts():
    policy = call("GET", "/")["Content-Security-Policy"].split("; ")

    assert {"default-src 'none'", "script-src 'self'", "connect-src 'self'"} <= set(policy)


@in_the_demo
@pytest.mark.parametrize(
    "name", ["views.py", "..", "..%2Fviews.py", "feedsite/../package.json", "state"]
)
def test_it_serves_no_file_but_the_clients(name):
    assert call("GET", f"/demo/{name}").status_code == 404
