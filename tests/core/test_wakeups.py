"""The messages that wake a worker."""

from django.conf import settings

from core.jobs import wakeup
from feedsite import celery_app
from tests.app import costs


def test_wakeups_do_not_pile_up_while_no_worker_runs(app, pair):
    pair[1].publish_many(3)

    assert app.redis.llen(settings.OUTBOX_QUEUE) == 1


def test_a_publish_drops_nobody_elses_task(app, pair):
    for _ in range(3):
        celery_app.send_task("another.task")

    pair[1].publish()

    assert app.redis.llen(settings.CELERY_TASK_DEFAULT_QUEUE) == 3


def test_a_wakeup_costs_one_round_trip(app):
    with costs() as spent:
        wakeup.send()

    assert spent() == (0, 1)
