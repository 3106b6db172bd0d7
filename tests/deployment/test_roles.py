"""The roles as they are deployed: apart, behind a TLS proxy, for an app on another origin."""

import os
import signal

import psutil
import psycopg
import pytest

from benchmarks.waiting import wait_for
from tests.media import samples

pytestmark = pytest.mark.slow

APP = "https://app.example"
PUBLIC = {
    "FEEDSITE_PUBLIC_URL": "https://feed.example",
    "FEEDSITE_CORS_ORIGINS": APP,
    "FEEDSITE_ACCESS_LOG": "on",
    # Kubernetes makes these up for a service named feedsite.
    "FEEDSITE_PORT": "tcp://10.0.0.1:80",
    "FEEDSITE_SERVICE_HOST": "10.0.0.1",
}
CRASH_ON_SIGNAL = """
import signal, threading

SECRET = "private"

def crash(*_):
    from core.concurrency import spawn  # A signal handler may not wait, and starting a thread does.
    spawn({work})

signal.signal(signal.SIGUSR1, crash)
"""


def serving_process(web):
    [child] = filter(psutil.Process.net_connections, psutil.Process(web.process.pid).children())
    return child


@pytest.fixture(scope="module")
def web(compose):
    with compose.start("web", **PUBLIC) as web:
        for account in "asha", "ben":
            web.ok("PUT", f"/v1/accounts/{account}")
        yield web


def test_the_roles_deliver_a_post_log_only_json_and_stop_cleanly(compose, web):
    other_app = {"CELERY_BROKER_URL": "memory://", "CELERY_BROKER_READ_URL": "memory://"}
    with compose.start("worker", **other_app) as worker, compose.start("scheduler") as scheduler:
        web.ok("PUT", "/v1/me/following/asha", account="ben")
        web.feed("ben")
        post = web.publish("asha")
        wait_for(lambda: post in [item["id"] for item in web.feed("ben")["items"]])
        compose.wait_for_watermark(post)
        with psycopg.connect(compose.env["DATABASE_URL"], autocommit=True) as database:
            database.execute("INSERT INTO core_job (kind, subject, priority) VALUES ('odd', 0, 0)")
            wait_for(lambda: "core.jobs.outbox" in worker.log.read_text())
            database.execute("DELETE FROM core_job WHERE kind = 'odd'")

    assert "KeyError" in worker.lines()[-1]["traceback"]
    assert {line["level"] for line in scheduler.lines()} <= {"WARNING"}
    assert (worker.process.returncode, scheduler.process.returncode) == (0, 0)


def test_granian_logs_json_too(compose):
    with compose.start("web") as web:
        serving_process(web).kill()
        wait_for(lambda: "worker" in web.log.read_text())

    assert "_granian" in {line["logger"] for line in web.lines()}


@pytest.mark.parametrize(
    "work", ["threading.Thread(target=int, args=[SECRET]).start", "lambda: int(SECRET)"]
)
def test_a_crash_in_a_thread_or_greenlet_is_logged_without_its_values(compose, tmp_path, work):
    (tmp_path / "sitecustomize.py").write_text(CRASH_ON_SIGNAL.format(work=work))
    path = os.pathsep.join([str(tmp_path), compose.env["PYTHONPATH"]])
    with compose.start("web", PYTHONPATH=path) as web:
        serving_process(web).send_signal(signal.SIGUSR1)
        wait_for(lambda: "ValueError" in web.log.read_text())

    assert "private" not in web.log.read_text()
    assert [line["level"] for line in web.lines()] == ["CRITICAL"]


def test_the_deployment_check_is_clean(compose):
    assert "no issues" in compose.run("check", "--deploy", "--fail-level=WARNING", **PUBLIC)


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/metrics", "/openapi.json"])
def test_plain_http_works_inside_the_network(web, path):
    assert web.call("GET", path, headers={"Host": "web:8000"}).status_code == 200


def test_the_admin_is_served_only_through_tls(web):
    plain = web.call("GET", "/admin/login/")
    proxied = web.call(
        "GET", "/admin/login/", headers={"Host": "feed.example", "X-Forwarded-Proto": "https"}
    )

    assert plain.headers["Location"] == "https://feed.example/admin/login/"
    assert proxied.status_code == 200
    assert "Strict-Transport-Security" in proxied.headers
    assert "Secure" in proxied.headers["Set-Cookie"]


def test_a_listed_origin_can_call_upload_and_read_refusals(web):
    picture, origin = samples.png(), {"Origin": APP}
    wanted = {"content_type": "image/png", "size": len(picture)}
    url = web.ok("POST", "/v1/media", wanted, account="asha")["upload"]["url"]
    asking = {"Access-Control-Request-Method": "PUT"}

    answers = [
        web.call("OPTIONS", "/v1/me/likes/1", headers=origin | asking),
        web.call("OPTIONS", url, headers=origin | asking),
        web.call("PUT", url, content=picture, headers=origin),
        web.call("GET", "/v1/me/feed", key="wrong", headers=origin),
    ]
    stranger = web.call("OPTIONS", url, headers={"Origin": "https://other.example"} | asking)

    assert [answer.status_code for answer in answers] == [200, 200, 204, 401]
    assert {answer.headers["Access-Control-Allow-Origin"] for answer in answers} == {APP}
    assert "PUT" in answers[1].headers["Access-Control-Allow-Methods"]
    assert "Access-Control-Allow-Origin" not in stranger.headers
    assert url.rpartition(".")[2] not in web.log.read_text()


@pytest.mark.parametrize("path", ["/v1/me/feed", "/healthz"])
def test_a_sane_request_id_is_kept_and_any_other_replaced(web, path):
    def answered(given):
        return web.call("GET", path, headers={"X-Request-Id": given}).headers["X-Request-Id"]

    made = {answered(given) for given in ["", "two words", "x" * 129, "é".encode()]}

    assert answered("trace-1") == "trace-1"
    assert [len(request_id) for request_id in made] == [24] * 4


def test_a_crash_is_logged_under_its_request_id_without_text_or_tokens(compose, web):
    token = web.ok("POST", "/v1/accounts/asha/tokens")["token"]
    with psycopg.connect(compose.env["DATABASE_URL"], autocommit=True) as database:
        database.execute("ALTER TABLE posts_post ADD CONSTRAINT brief CHECK (length(content) < 9)")
        answer = web.call("POST", "/v1/me/feed?q=hunter2", {"content": "hunter2 " * 2}, key=token)
        database.execute("ALTER TABLE posts_post DROP CONSTRAINT brief")

    request_id = answer.headers["X-Request-Id"]
    crash, access = (line for line in web.lines() if line.get("request_id") == request_id)
    assert "CheckViolation 23514 posts_post brief" in crash["traceback"]
    assert (access["message"], access["status"]) == ("POST /v1/me/feed", 500)
    logged = web.log.read_text() + (compose.folder / "logs/postgres.log").read_text()
    assert not [secret for secret in ["hunter2", token, web.server_key] if secret in logged]
