"""The admin behind a real nginx with TLS, set up as docs/deployment.md says.

curl plays the browser. It uses the docs' host name, and connects only to nginx on loopback.
"""

import json
import re
import subprocess
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

import pytest

from benchmarks.site import running_site
from feedsite.server.ports import free_port
from tests.deployment.compose import ROOT
from tests.deployment.nginx import Tls, behind_nginx
from tests.media import samples
from tests.ops.helpers import SMALL
from tests.remote import Remote

pytestmark = pytest.mark.slow

[PUBLIC_URL] = re.findall(
    r"Set `FEEDSITE_PUBLIC_URL=(\S+)`", (ROOT / "docs/deployment.md").read_text()
)
HOST = urlsplit(PUBLIC_URL).hostname
LOGIN = {"username": "maya", "password": "a long password for a test"}
QUEUE = "/admin/moderation/case/"


class Answer(NamedTuple):
    status: int
    headers: dict
    body: bytes

    def find(self, pattern):
        return re.findall(pattern, self.body.decode())


@pytest.fixture(scope="module")
def tls(tmp_path_factory):
    return Tls.self_signed(HOST, tmp_path_factory.mktemp("tls"))


@pytest.fixture(scope="module")
def proxy(tmp_path_factory, tls):
    env = SMALL | {"FEEDSITE_PUBLIC_URL": PUBLIC_URL}
    with (
        running_site(tmp_path_factory.mktemp("site"), "--no-worker", env=env) as site,
        behind_nginx(site, tmp_path_factory.mktemp("nginx"), port=free_port(), tls=tls) as proxy,
    ):
        replace(site, env=site.env | {"DJANGO_SUPERUSER_PASSWORD": LOGIN["password"]}).run(
            "createsuperuser", "--no-input", f"--username={LOGIN['username']}", "--email=m@a.test"
        )
        yield proxy


@pytest.fixture
def visit(proxy, tls, tmp_path):
    """Makes a request with this test's cookies, and follows no redirect."""
    cookies = tmp_path / "cookies"

    def visit(address, *options):
        url = urljoin(PUBLIC_URL, address)
        port = tls.port if url.startswith("https:") else urlsplit(proxy.url).port
        command = ["curl", "-sS", "--noproxy", "*", "--connect-to", f"::127.0.0.1:{port}"]
        command += ["--cacert", tls.certificate, "--cookie", cookies, "--cookie-jar", cookies]
        command += ["--write-out", "%{stderr}%{http_code} %{header_json}", *options, url]
        done = subprocess.run(command, capture_output=True, check=True, timeout=60)
        status, headers = done.stderr.split(maxsplit=1)
        return Answer(int(status), json.loads(headers), done.stdout)

    return visit


def submit(visit, page, action, fields, *, origin=PUBLIC_URL):
    token = visit(page).find(r'name="csrfmiddlewaretoken" value="(\w+)"')[0]
    form = urlencode(fields | {"csrfmiddlewaretoken": token})
    return visit(action, "--data", form, "--header", f"Origin: {origin}")


def log_in(visit, **options):
    [login] = visit(QUEUE).headers["location"]
    return submit(visit, login, login, LOGIN, **options)


def test_staff_log_in_use_the_console_and_log_out(visit):
    answer = log_in(visit)

    assert (answer.status, answer.headers["location"]) == (302, [QUEUE])
    cookies = {cookie.partition("=")[0]: cookie for cookie in answer.headers["set-cookie"]}
    assert all("; Secure" in cookies[name] for name in ("sessionid", "csrftoken"))
    queue = visit(QUEUE)
    assert queue.status == 200
    assert queue.headers["strict-transport-security"] == ["max-age=31536000"]
    assert {visit(file).status for file in queue.find(r'(?:href|src)="(/static/[^"]+)"')} == {200}

    assert submit(visit, QUEUE, "/admin/logout/", {}).status < 400
    assert visit(QUEUE).status == 302


def test_a_login_from_another_origin_is_refused(visit):
    assert log_in(visit, origin=f"http://{HOST}").status == 403
    assert visit(QUEUE).status == 302


@pytest.mark.parametrize("path", ["/admin", "/admin/login/"])
def test_plain_http_is_sent_to_https_even_if_it_claims_to_be_https(visit, path):
    answer = visit(f"http://{HOST}{path}", "--header", "X-Forwarded-Proto: https")

    assert (answer.status, answer.headers["location"]) == (301, [PUBLIC_URL + path])
    assert "set-cookie" not in answer.headers


def test_the_admins_address_works_without_its_last_slash(visit):
    [location] = visit("/admin").headers["location"]

    assert urljoin(PUBLIC_URL, location) == f"{PUBLIC_URL}/admin/"


def test_a_file_over_nginxs_default_limit_is_uploaded_and_served(visit, proxy, tmp_path):
    size = (file := tmp_path / "picture.png").write_bytes(samples.png() + bytes(2 * 2**20))
    asha = Remote(proxy).account("asha")
    pending = asha.ok("POST", "/v1/media", {"content_type": "image/png", "size": size})

    assert pending["upload"]["url"].startswith(PUBLIC_URL)
    assert visit(pending["upload"]["url"], "--upload-file", file).status == 204

    [attachment] = asha.item(asha.publish(media_ids=[pending["media_id"]]))["media"]
    assert visit(attachment["url"]).body == samples.png()
