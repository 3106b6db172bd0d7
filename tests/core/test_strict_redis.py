"""Servers that refuse commands, or close idle connections."""

import io
import re
from datetime import timedelta
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.core.management import CommandError, call_command
from django.test import override_settings

from benchmarks.waiting import wait_for
from core.jobs import outbox
from core.models import Job
from core.outages import Outage
from feeds import audit
from feeds.fanout.watermark import advance_watermarks
from feeds.models import Site
from feeds.store import watermarks
from feeds.store.keys import list_store
from feedsite.server import preflight, redis_commands
from tests.app import forget_outages
from tests.cluster import Server
from tests.feeds.helpers import held_by

WITHOUT_INFO = ("--user", "default", "on", "nopass", "~*", "&*", "+@all", "-info")


@pytest.fixture
def server(app, tmp_path):
    """A Redis that refuses INFO, and holds the site's lists and caches."""
    server = Server(tmp_path, *WITHOUT_INFO)
    urls = dict.fromkeys(["REDIS_URL", "FEEDSITE_CACHE_URL"], server.url)
    try:
        with override_settings(**urls, FEEDSITE_CLUSTER_URLS=(), FEEDSITE_CACHE_CLUSTER_URLS=()):
            advance_watermarks()
            yield server
    finally:
        server.kill()
        forget_outages()


def forbid(server, rule):
    server.client.execute_command("ACL", "SETUSER", "default", rule)


def heal(app):
    wait_for(lambda: app.catch_up() is None, despite=(Outage,))


def load_scripts(app):
    """The first use of each makes a new connection, which here is also the scheduler's."""
    app.account("stranger").publish()
    app.catch_up()


def run_audit():
    call_command("audit", stdout=io.StringIO())


def test_without_info_the_mark_moves_and_nothing_is_delivered_twice(app, server, pair):
    reader, author = pair
    forbid(server, "-@dangerous")
    load_scripts(app)

    posts = []
    for _ in range(3):
        posts.append(author.publish())
        app.catch_up()

    assert watermarks.lowest_watermark() > int(posts[-1])
    assert held_by(reader) == posts
    run_audit()


@pytest.mark.parametrize("checked_since_snapshot", [True, False])
@pytest.mark.parametrize("scheduler_restarts", [True, False])
def test_without_info_a_restart_from_a_snapshot_loses_no_post(
    app, server, pair, monkeypatch, checked_since_snapshot, scheduler_restarts
):
    reader, author = pair
    app.catch_up()
    generation = Site.objects.get().generation
    server.client.save()
    post = author.publish()
    outbox.drain(seconds=60)
    if checked_since_snapshot:
        advance_watermarks()
    server.kill()
    server.start()
    if scheduler_restarts:
        monkeypatch.setattr(watermarks, "_handled", watermarks.WatermarkState(None, {}, None))

    heal(app)

    assert set(held_by(reader)) == {post}
    assert Site.objects.get().generation == generation


def test_without_info_older_data_on_the_same_connection_is_noticed(app, server, pair):
    reader, author = pair
    load_scripts(app)
    epoch = list_store().connection_epoch
    snapshot = {key: server.client.dump(key) for key in server.client.scan_iter()}
    post = author.publish()
    app.catch_up()
    for key, value in snapshot.items():
        server.client.restore(key, 0, value, replace=True)
    assert held_by(reader) == []

    app.catch_up()

    assert held_by(reader) == [post]
    assert list_store().connection_epoch is epoch


@pytest.mark.parametrize("rule", ["-@scripting", "-lrange"])
def test_a_command_refused_later_is_logged_and_loses_nothing(app, server, pair, caplog, rule):
    reader, author = pair
    post = author.publish()
    forbid(server, rule)

    assert reader.feed() == [post]
    assert "refuses a command that feedsite needs" in caplog.text
    with pytest.raises(CommandError, match="refuses a command"):
        run_audit()
    with pytest.raises(Outage):
        outbox.drain(seconds=60)
    assert Job.objects.get().failures == 0

    forbid(server, "+@all")
    heal(app)
    assert set(held_by(reader)) == {post}


@pytest.mark.parametrize(
    ("rule", "named"),
    [("-@scripting", "EVAL, EVALSHA"), ("-rpushx", "RPUSHX"), ("resetkeys", "SETEX, SET")],
)
def test_a_role_does_not_start_if_a_command_is_refused(server, rule, named):
    forbid(server, rule)

    with pytest.raises(ImproperlyConfigured, match=f"REDIS_URL refuses {named}"):
        preflight.check(["scheduler"])


@pytest.mark.parametrize("name", preflight.CLUSTER_SETTINGS)
def test_a_role_does_not_start_with_a_single_server_as_a_cluster(server, name):
    refusal = pytest.raises(ImproperlyConfigured, match=f"{name} must name a cluster")
    with override_settings(**{name: (server.url,)}), refusal:
        preflight.check(["scheduler"])


def test_a_command_that_is_switched_off_is_found_and_no_key_is_left(tmp_path):
    server = Server(tmp_path, "--rename-command", "EVAL", "")
    try:
        assert redis_commands.refused_by(server.client) == ["EVAL"]
        assert server.client.keys() == []
    finally:
        server.kill()


def test_every_command_in_a_script_is_tried_at_start(server):
    scripts = "".join(map(Path.read_text, Path(watermarks.__file__).parents[1].rglob("*.lua")))
    used = set(re.findall(r"\bcall\('(\w+)'", scripts))
    forbid(server, "-@all")

    assert "RPUSHX" in used
    assert used <= set(redis_commands.refused_by(server.client))


def test_audit_passes_on_a_site_with_a_mark_and_nothing_cached(app, monkeypatch):
    monkeypatch.setattr(audit, "MAX_DELIVERY_LAG", timedelta(0))
    app.account("author").publish()
    app.catch_up()
    output = io.StringIO()

    call_command("audit", stdout=output)

    assert "Checked 0 cached lists" in output.getvalue()


def test_audit_fails_without_a_mark(app):
    app.flush()

    with pytest.raises(CommandError, match="no delivery watermark"):
        run_audit()


def test_audit_fails_while_the_mark_stays_behind(app, pair, monkeypatch):
    pair[1].publish()
    run_audit()
    monkeypatch.setattr(audit, "MAX_DELIVERY_LAG", timedelta(0))

    with pytest.raises(CommandError, match=r"no post since .* is known to be delivered"):
        run_audit()


def test_idle_connections_that_redis_closed_cost_no_ranking_and_no_prompt(
    app, pair, settings, request, caplog
):
    reader, author = pair
    author.publish()
    app.catch_up()
    assert reader.page(order="ranked")["ranked"]
    app.redis.delete(settings.OUTBOX_QUEUE)
    cluster = request.config.cluster
    servers = [app.redis, *(node.client for node in (cluster.nodes if cluster else []))]
    for server in servers:
        server.config_set("timeout", 1)
    try:
        wait_for(lambda: all(len(server.client_list("normal")) == 1 for server in servers))
    finally:
        for server in servers:
            server.config_set("timeout", 0)

    assert reader.page(order="ranked")["ranked"]
    author.publish()
    assert app.redis.llen(settings.OUTBOX_QUEUE) == 1
    assert caplog.messages == []


def test_a_full_redis_does_not_keep_a_role_from_starting(server):
    server.client.config_set("maxmemory", 1)

    assert redis_commands.refused_by(server.client) == []
