"""A command that cannot run says why, in one line."""

import os
import subprocess
import sys

import pytest

from benchmarks.site import run_feedsite, site_env
from feedsite.server.ports import free_port
from feedsite.server.preflight import REQUIRED_SETTINGS

slow = pytest.mark.slow


@pytest.fixture
def refusal(tmp_path):
    """Run a command on the suite's own servers, in a database that has no tables."""

    def run(*arguments, **settings):
        good = {name: os.environ[name] for name in REQUIRED_SETTINGS}
        good["DATABASE_URL"] = good["DATABASE_URL"].removesuffix("/feedsite") + "/postgres"
        done = run_feedsite(*arguments, env=site_env(tmp_path, good | settings))
        assert done.returncode == 1
        [line] = done.stderr.splitlines()
        return line

    return run


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", ""),
        ("DATABASE_URL", "postgres://user:hunter2/x@127.0.0.1/db"),
        ("FEEDSITE_TOKEN_SECRET", "hunter2" * 4),
        ("FEEDSITE_FEED_CAP", "many"),
        ("FEEDSITE_PUSH_BELOW", "50001"),
        ("FEEDSITE_CORS_ORIGIN", "https://app.example"),
        pytest.param("FEEDSITE_CORS_ORIGINS", "app.example", marks=slow),
        pytest.param("FEEDSITE_LOG_FORMAT", "xml", marks=slow),
        pytest.param("FEEDSITE_SERVER_KEY", f"{'hunter2' * 5},{'hunter2' * 6}", marks=slow),
        pytest.param("FEEDSITE_SERVER_KEY", "hunter2" * 5 + "\n", marks=slow),
        pytest.param("FEEDSITE_TOKEN_SECRET_FALLBACKS", f"{'hunter2' * 5},hunter2", marks=slow),
        pytest.param("DATABASE_URL", "sqlite:///db", marks=slow),
        pytest.param("REDIS_URL", "", marks=slow),
        pytest.param("REDIS_URL", "localhost:6379", marks=slow),
        pytest.param("FEEDSITE_SERVER_KEY", "", marks=slow),
        pytest.param("FEEDSITE_SERVER_KEY", "hunter2", marks=slow),
        pytest.param("FEEDSITE_TOKEN_SECRET", "", marks=slow),
        pytest.param("FEEDSITE_FEED_CAP", "0", marks=slow),
        pytest.param("FEEDSITE_WEB_WORKERS", "-1", marks=slow),
        pytest.param("FEEDSITE_RATE_LIMITS", "sometimes", marks=slow),
        pytest.param("FEEDSITE_DATA", __file__, marks=slow),
    ],
)
def test_a_missing_or_bad_setting_is_named_and_no_secret_is_quoted(refusal, name, value):
    line = refusal("web", **{name: value})

    assert name in line
    assert "hunter2" not in line


def test_an_unreachable_database_is_reported(refusal):
    line = refusal("worker", DATABASE_URL=f"postgres://user:hunter2@127.0.0.1:{free_port()}/db")

    assert "Cannot use the database at DATABASE_URL" in line
    assert "hunter2" not in line


@slow
@pytest.mark.parametrize("option", ["ssl_cert_reqs=CERT_NONE", "db=2"])
def test_a_broker_option_must_suit_both_celery_and_the_senders_of_wakeups(refusal, option):
    line = refusal("worker", FEEDSITE_BROKER_URL=f"rediss://127.0.0.1:{free_port()}?{option}")

    assert "FEEDSITE_BROKER_URL has a bad option" in line


@slow
@pytest.mark.parametrize(
    ("old", "new"), [("://:", "://:hunter2"), ("/0", "/999"), ("/0", "/0?colour=blue")]
)
def test_a_redis_url_that_can_never_work_is_named(refusal, old, new):
    line = refusal("worker", FEEDSITE_CACHE_URL=os.environ["REDIS_URL"].replace(old, new))

    assert "FEEDSITE_CACHE_URL" in line
    assert "hunter2" not in line


def test_an_unmigrated_database_is_reported(refusal):
    assert "Run `feedsite migrate`" in refusal("token", "asha")


@pytest.mark.parametrize(
    "arguments",
    [
        ["web", "--help"],
        pytest.param(["help"], marks=slow),
        pytest.param(["makemigrations", "--check", "--dry-run"], marks=slow),
        pytest.param(["spectacular"], marks=slow),
    ],
    ids=" ".join,
)
def test_some_commands_need_no_settings(tmp_path, arguments):
    done = run_feedsite(*arguments, env=site_env(tmp_path))

    assert (done.returncode, done.stderr) == (0, "")
    assert not list(tmp_path.iterdir())


@slow
def test_celery_checks_the_certificate_of_a_broker_behind_tls(tmp_path):
    code = "from feedsite import celery_app; print(celery_app.connection_for_read().ssl)"
    env = site_env(tmp_path, {"FEEDSITE_BROKER_URL": "rediss://127.0.0.1/0"})

    printed = subprocess.check_output([sys.executable, "-c", code], env=env, text=True)

    assert printed.strip() == "{'ssl_cert_reqs': 'required'}"
