from datetime import timedelta
from functools import partial

import factory
import psycopg
from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib.sessions.models import Session
from django.utils import timezone
from factory.django import DjangoModelFactory

from core import rate_limits
from core.db.sql import short_lock_timeout
from core.jobs import outbox
from core.models import Job, RateWindow
from feeds import actions
from feedsite.monitoring import set_aside
from feedsite.tasks import prune_logins
from social.actions import prune_mutes
from social.models import Mute
from tests.factories import JobFactory

create = partial(factory.create, FACTORY_CLASS=DjangoModelFactory)


def ago(**span):
    return timezone.now() - timedelta(**span)


def test_every_redis_key_has_a_lifetime_but_the_watermarks_and_the_queue(app, low_threshold):
    star, friend, *readers = app.accounts("star friend a b c")
    for reader in readers:
        reader.follow(star)
    readers[0].follow(friend)
    actions.rebalance_authors()
    for _ in range(2):
        posts = star.publish_many(3) + friend.publish_many(40)
        app.catch_up()
        for reader in readers:
            reader.add("likes", posts[0])
            reader.feed(order="ranked", limit=5)

    lifetimes = {key.decode(): store.ttl(key) for store, key in app.all_keys()}

    kinds = {key.split(":")[0] for key, seconds in lifetimes.items() if seconds > 0}
    endless = {key.split(":")[0] for key, seconds in lifetimes.items() if seconds == -1}
    queue = settings.CELERY_TASK_DEFAULT_QUEUE
    # Celery writes these only the first time that a process sends a task.
    bindings = {f"_kombu.binding.{queue}", f"_kombu.binding_permanent.{queue}"}
    assert kinds >= {"body", "author", "served", "orders", "sessions"}
    assert endless <= {"watermark", queue, *bindings}


def test_only_mutes_that_have_ended_are_pruned(app):
    me, *others = app.accounts("me ended running endless")
    for other in others:
        me.add("mutes", other)
    Mute.objects.filter(target__handle="ended").update(until=ago(seconds=5))
    Mute.objects.filter(target__handle="running").update(until=ago(hours=-1))

    prune_mutes()

    assert {mute.target.handle for mute in Mute.objects.all()} == {"running", "endless"}


def test_rate_windows_are_pruned_without_waiting_for_a_write(app):
    for account, ends_at in enumerate([ago(seconds=1), ago(seconds=1), ago(minutes=-1)]):
        create(RateWindow, account=account, kind="POSTS", ends_at=ends_at, used=1)

    with psycopg.connect(settings.DATABASE_URL) as writer:
        writer.execute("SELECT FROM core_ratewindow WHERE account = 1 FOR UPDATE")
        with short_lock_timeout():
            rate_limits.prune()

    assert {window.account for window in RateWindow.objects.all()} == {1, 2}


def test_old_sessions_and_login_records_are_pruned(app):
    for name, when in {"old": ago(days=91), "new": ago(minutes=-1)}.items():
        create(Session, session_key=name, expire_date=when)
        create(AccessAttempt, username=name, failures_since_start=1)
        create(AccessLog, username=name)
        for model in (AccessAttempt, AccessLog):
            model.objects.filter(username=name).update(attempt_time=when)

    prune_logins()

    assert [session.pk for session in Session.objects.filter(pk__in=["old", "new"])] == ["new"]
    for model in (AccessAttempt, AccessLog):
        assert [row.username for row in model.objects.all()] == ["new"]


def test_jobs_set_aside_are_deleted_after_a_month_unless_they_remove_data(app):
    for kind in outbox.kinds:
        JobFactory(kind=kind, set_aside=True, not_before=ago(days=31))
    JobFactory(subject=2, set_aside=True, not_before=ago(days=29))
    JobFactory(subject=3, not_before=ago(days=31))

    set_aside.prune()

    left = set(Job.objects.values_list("kind", "subject"))
    removals = ("erase_account", "sweep_erased", "drop_copies", "review_media")
    assert left >= {(kind, 1) for kind in removals}
    assert {subject for kind, subject in left if kind == "deliver_post"} == {2, 3}
