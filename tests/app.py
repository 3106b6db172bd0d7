"""An app's view of feedsite, in process: its HTTP calls, and control of the background work."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from tempfile import TemporaryFile
from threading import Barrier
from unittest import mock

import psycopg
import pytest
import redis
from django.apps import apps
from django.conf import settings
from django.core.signals import request_finished, request_started, setting_changed
from django.db import close_old_connections, connection, connections
from django.test import RequestFactory, override_settings

from accounts.queries import cached_id
from core import ids
from core.db.sql import PreparedStatement
from core.jobs import outbox
from core.redis.cluster import cluster_at
from core.redis.store import Store, store_at
from feeds.fanout.watermark import advance_watermarks
from feeds.models import Site
from feedsite.server.ports import free_port
from feedsite.wsgi import django_application
from notifications.inbox import filling
from posts import hydration
from ranking import post_store

_cluster_client = cache(redis.RedisCluster.from_url)


def serve(*arguments, **options):
    """Answer a request through the handler and the middleware that a web process uses."""
    environ = RequestFactory().generic(*arguments, **options).environ
    # Building the request has decoded the path, which a server hands over as Latin-1.
    environ["PATH_INFO"] = environ["PATH_INFO"].encode().decode("latin-1")
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)  # A test may have a transaction open.
    response = django_application(environ, lambda *_: None)
    assert response.status_code != 500, "The log has the cause."
    response.json = lambda: json.loads(response.content)
    return response


class Caller:
    """Makes calls with one credential. `ok` and the named calls insist on success."""

    def __init__(self, secret=None, account=None):
        self.id = account
        self.headers = {"Authorization": f"Bearer {secret}"} if secret else {}
        if account:
            self.headers["Feedsite-Account"] = account

    def call(self, method, path, body=None, *, headers=None, **query):
        query = {name: value for name, value in query.items() if value is not None}
        data = body if isinstance(body, bytes) else b"" if body is None else json.dumps(body)
        headers = self.headers | (headers or {})
        return serve(method, path, data, "application/json", headers=headers, query_params=query)

    def ok(self, method, path, body=None, **options):
        response = self.call(method, path, body, **options)
        assert response.status_code < 300, response.content
        return response.json() if response.content else None

    def refusal(self, method, path, body=None, **options):
        """Return the status and code of a call that must be refused."""
        response = self.call(method, path, body, **options)
        assert response["Content-Type"] == "application/problem+json", response.content
        return response.status_code, response.json()["code"]

    def get(self, path, **query):
        return self.ok("GET", path, **query)

    def put(self, path, body=None):
        return self.ok("PUT", path, body)

    def delete(self, path):
        return self.ok("DELETE", path)

    def pages(self, path, **query):
        page = self.get(path, **query)
        yield page
        while page["next"]:
            page = self.get(path, cursor=page["next"], limit=query.get("limit"))
            yield page

    def all_ids(self, path, **query):
        return [item["id"] for page in self.pages(path, **query) for item in page["items"]]

    def publish(self, content="Hello", **fields):
        return self.ok("POST", "/v1/me/feed", {"content": content, **fields})["post_id"]

    def publish_many(self, count):
        """Return the new posts' ids, newest first."""
        return [self.publish() for _ in range(count)][::-1]

    def follow(self, *others):
        for other in others:
            self.put(f"/v1/me/following/{other.id}")

    def unfollow(self, other):
        self.delete(f"/v1/me/following/{other.id}")

    def add(self, kind, target, body=None):
        """Block, mute, like, save, hide or repost an account or a post."""
        return self.put(f"/v1/me/{kind}/{getattr(target, 'id', target)}", body)

    def remove(self, kind, target):
        self.delete(f"/v1/me/{kind}/{getattr(target, 'id', target)}")

    def repost(self, post):
        return self.add("reposts", post)["post_id"]

    def edit(self, post, **changes):
        return self.ok("PATCH", f"/v1/posts/{post}", changes)

    def refused_post(self, content="Hello", **fields):
        """Return the status and code of a publish that must be refused."""
        return self.refusal("POST", "/v1/me/feed", {"content": content, **fields})

    def item(self, post, **query):
        return self.get(f"/v1/posts/{post}", **query)

    def timeline(self, account, **query):
        return self.all_ids(f"/v1/accounts/{account.id}/posts", **query)

    def sees(self, post):
        return self.call("GET", f"/v1/posts/{post}").status_code == 200

    def page(self, **query):
        return self.get("/v1/me/feed", **{"order": "latest", **query})

    def feed(self, **query):
        """Return the ids of the whole feed."""
        return self.all_ids("/v1/me/feed", **{"order": "latest", **query})

    def poll(self, since, **query):
        """Return the ids of all that is new, and the next token."""
        pages = list(self.pages("/v1/me/feed", since=since, **query))
        return [post for page in pages for post in ids_of(page)], pages[0]["since"]


class App:
    def __init__(self):
        self.server = Caller(settings.FEEDSITE_SERVER_KEY)
        self.redis = self.lists = self.caches = redis.Redis.from_url(settings.REDIS_URL)
        if settings.FEEDSITE_CLUSTER_URLS:
            self.lists = self.caches = _cluster_client(settings.FEEDSITE_CLUSTER_URLS[0])
        self.stores = list(dict.fromkeys([self.lists, self.redis]))
        self.wipe()

    def wipe(self):
        ours = (model for model in apps.get_models() if not model.__module__.startswith("django"))
        staff = ["django_admin_log", "auth_user_groups", "auth_user_user_permissions", "auth_user"]
        tables = [model._meta.db_table for model in ours if not model._meta.proxy] + staff
        deletions = ";".join(f"DELETE FROM {table}" for table in tables)
        guard = "ALTER TABLE moderation_auditentry {} TRIGGER append_only"
        with connection.cursor() as cursor:
            cursor.execute(f"{guard.format('DISABLE')}; {deletions}; {guard.format('ENABLE')}")
        Site.objects.create(generation=ids.generate(), commit_watermark=ids.generate())
        self.flush()
        cached_id.cache_clear()
        post_store.forget()
        hydration._bodies._local.clear()  # An imported post has the same id in every test.
        advance_watermarks()

    def account(self, handle, **profile):
        self.server.put(f"/v1/accounts/{handle}", profile)
        return Caller(settings.FEEDSITE_SERVER_KEY, handle)

    def accounts(self, handles):
        return [self.account(handle) for handle in handles.split()]

    def group(self, handle, *, members=(), admins=(), **profile):
        """Create a group, and return a caller that acts as it with the server key."""
        group = self.account(handle, kind="group", **profile)
        for member in members:
            member.follow(group)
            group.add("follow-requests", member)
        for admin in admins:
            self.server.put(f"/v1/accounts/{handle}/admins/{admin.id}")
        return group

    def user(self, account, *, acting_as=None, **options):
        """Return a caller with a user token of that account."""
        return Caller(self.token(account.id, **options), acting_as and acting_as.id)

    def token(self, handle, **options):
        return self.server.ok("POST", f"/v1/accounts/{handle}/tokens", options)["token"]

    def suspend(self, handle, suspended=True):
        self.server.ok("PUT" if suspended else "DELETE", f"/v1/accounts/{handle}/suspension")

    def take_down(self, post, taken_down=True):
        self.server.ok("PUT" if taken_down else "DELETE", f"/v1/posts/{post}/takedown")

    def catch_up(self):
        """Do what the worker and the scheduler would, until nothing is left."""
        advance_watermarks()
        filling.schedule()
        assert not outbox.drain(seconds=60)
        advance_watermarks()

    def flush(self):
        for store in self.stores:
            store.flushall()

    def all_keys(self):
        return [(store, key) for store in self.stores for key in sorted(store.scan_iter())]

    def snapshot(self):
        return [(store, key, store.dump(key)) for store, key in self.all_keys()]

    def restore(self, snapshot):
        """Leave Redis as a restart from that snapshot would."""
        self.flush()
        for store, key, value in snapshot:
            store.restore(key, 3_600_000, value)
            if key.startswith(b"watermark"):
                store.hset(key, "replication_id", "that of the server before the restart")


def ids_of(page):
    return [item["id"] for item in page["items"]]


def forget_outages():
    store_at.cache_clear()
    cluster_at.cache_clear()
    setting_changed.send(None, setting="REDIS_URL", value=settings.REDIS_URL, enter=True)


def redis_down():
    """Point the stores at a loopback port on which nothing listens."""
    url = f"redis://127.0.0.1:{free_port()}/0"
    return override_settings(
        REDIS_URL=url,
        FEEDSITE_CACHE_URL=url,
        FEEDSITE_CLUSTER_URLS=settings.FEEDSITE_CLUSTER_URLS and (url,),
        FEEDSITE_CACHE_CLUSTER_URLS=settings.FEEDSITE_CACHE_CLUSTER_URLS and (url,),
    )


@contextmanager
def costs():
    """Count the SQL statements and the Redis round trips made inside the block."""

    def spy(owner, name):
        return mock.patch.object(owner, name, autospec=True, side_effect=getattr(owner, name))

    with (
        spy(psycopg.Cursor, "execute") as orm,
        spy(PreparedStatement, "bind") as prepared,
        spy(Store, "pipeline") as to_redis,
        # Otherwise the count would depend on whether a few seconds have passed.
        mock.patch("ranking.scorers.CHECK_SECONDS", 3_600),
        mock.patch("ranking.post_store.MIN_TTL_SECONDS", 600),
    ):
        yield lambda: (orm.call_count + prepared.call_count, to_redis.call_count)


@contextmanager
def round_trips():
    """Count PostgreSQL's answers, in libpq's own trace."""
    if sys.platform != "linux":
        pytest.skip("psycopg can trace only on Linux.")
    libpq, counts = connection.connection.pgconn, []
    with TemporaryFile() as trace:
        libpq.trace(trace.fileno())
        try:
            yield counts
        finally:
            libpq.untrace()
        trace.seek(0)
        counts.append(trace.read().count(b"\tReadyForQuery\t"))


def at_once(calls):
    """Start the calls together, each on its own connection, and return their results."""
    barrier = Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            barrier.wait()
            return call()
        finally:
            connections.close_all()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
