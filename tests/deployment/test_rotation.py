"""Web processes at each step of a rolling rotation, side by side on one database."""

import re
from contextlib import ExitStack
from itertools import pairwise

import pytest

from tests.media import samples

pytestmark = pytest.mark.slow

PASSWORD = "correct horse battery staple"
STEPS = [("old", ""), ("old", "new"), ("new", "old"), ("new", "")]


def keys(main, fallback):
    return {
        "FEEDSITE_SERVER_KEY": f"{main}-key" * 8,
        "FEEDSITE_SERVER_KEY_FALLBACKS": fallback and f"{fallback}-key" * 8,
        "FEEDSITE_TOKEN_SECRET": f"{main}-secret" * 8,
        "FEEDSITE_TOKEN_SECRET_FALLBACKS": fallback and f"{fallback}-secret" * 8,
    }


@pytest.fixture(scope="module")
def webs(compose):
    login = ["--no-input", "--username=root", "--email=root@feed.example"]
    compose.run("createsuperuser", *login, DJANGO_SUPERUSER_PASSWORD=PASSWORD)
    with ExitStack() as stack:
        webs = [stack.enter_context(compose.start("web", **keys(*step))) for step in STEPS]
        webs[0].ok("PUT", "/v1/accounts/chen")
        for _ in range(2):
            webs[0].publish("chen")
        yield webs


def log_in(web):
    form = web.call("GET", "/admin/login/")
    [token] = re.findall(r'name="csrfmiddlewaretoken" value="(\w+)"', form.text)
    fields = {"username": "root", "password": PASSWORD, "csrfmiddlewaretoken": token}
    return dict(web.call("POST", "/admin/login/", data=fields, cookies=dict(form.cookies)).cookies)


def answers(*, giver, taker):
    """Return what one process says to each thing that another gave out."""
    token = giver.ok("POST", "/v1/accounts/chen/tokens")["token"]
    page, picture = giver.feed("chen", limit=1), samples.png()
    wanted = {"content_type": "image/png", "size": len(picture)}
    upload = giver.ok("POST", "/v1/media", wanted, account="chen")["upload"]
    responses = {
        "server key": taker.call("GET", "/v1/accounts/chen", key=giver.server_key),
        "token": taker.call("GET", "/v1/me/feed", key=token),
        "cursor": taker.call("GET", f"/v1/me/feed?cursor={page['next']}", account="chen"),
        "since": taker.call("GET", f"/v1/me/feed?since={page['since']}", account="chen"),
        "upload": taker.call("PUT", upload["url"], content=picture),
        "session": taker.call("GET", "/admin/", cookies=log_in(giver)),
    }
    return {name: response.status_code for name, response in responses.items()}


def test_processes_one_step_apart_honour_all_that_the_other_gives_out(webs):
    for behind, ahead in pairwise(webs):
        for giver, taker in (behind, ahead), (ahead, behind):
            assert set(answers(giver=giver, taker=taker).values()) == {200, 204}


def test_nothing_made_with_a_removed_key_works(webs):
    assert answers(giver=webs[0], taker=webs[-1]) == {
        "server key": 401,
        "token": 401,
        "cursor": 400,
        "since": 400,
        "upload": 403,
        "session": 302,
    }
