"""Totals on a site with two web processes, two Celery processes and the scheduler."""

from concurrent.futures import ThreadPoolExecutor

import psycopg

from benchmarks.site import running_site
from benchmarks.waiting import wait_for
from tests.monitoring.helpers import parse
from tests.ops.helpers import call
from tests.remote import Remote

TWO_OF_EACH = {"FEEDSITE_WEB_WORKERS": "2", "FEEDSITE_WORKER_CONCURRENCY": "2"}


def scrape(site):
    return parse(Remote(site).call("GET", "/metrics").content.decode())


def count(site, rows):
    with psycopg.connect(site.env["DATABASE_URL"]) as database:
        return database.execute(f"SELECT count(*) FROM {rows}").fetchone()[0]


def read_pages(site):
    """Read 40 pages on as many connections, which are spread over the web processes."""
    with ThreadPoolExecutor(8) as pool:
        reads = [pool.submit(call, site, "GET", "/v1/me/feed", account="a") for _ in range(40)]
    assert {read.result() for read in reads} == {200}
    return len(reads)


def publish(site):
    for _ in range(5):
        assert call(site, "POST", "/v1/me/feed", {"content": "Hello"}, account="a") == 202
    wait_for(lambda: not count(site, "core_job WHERE kind = 'deliver_post'"))


def test_totals_add_up_across_processes_and_a_restart(tmp_path):
    with running_site(tmp_path, env=TWO_OF_EACH) as site:
        call(site, "PUT", "/v1/accounts/a")
        pages = 0
        # A process opens its connection for saving totals only after it has served a page.
        while count(site, "pg_stat_activity WHERE query ~ '^\\s*INSERT INTO core_total'") < 2:
            pages += read_pages(site)
            wait_for(lambda: scrape(site)["pages_total ranked"] == pages)  # noqa: B023
            assert pages < 400
        publish(site)
        wait_for(lambda: scrape(site)["fanout_lag_seconds_count"] == 5)
        assert count(site, "monitoring_sample")

        # These counts are not saved yet when the processes are told to stop.
        publish(site)
        pages += read_pages(site)

    with running_site(tmp_path, "--no-worker", env={"FEEDSITE_WEB_WORKERS": "1"}) as site:
        series = scrape(site)

    assert series["pages_total ranked"] == series["read_seconds_count ranked"] == pages
    assert series["fanout_lag_seconds_count"] == 10
