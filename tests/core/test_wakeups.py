"""The messages that wake a worker."""

import subprocess
import sys

import pytest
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


BURST = """
from gevent import monkey
monkey.patch_all()
import django, gevent
django.setup()
from core.jobs import wakeup

wakeup._send = lambda: print("sent", end=" ")
wakeup.send()
gevent.sleep(0)
for _ in range(100):
    wakeup.send()
print("burst", end=" ")
gevent.wait()
wakeup.send()
gevent.wait()
"""


@pytest.mark.slow
def test_in_a_web_process_a_burst_of_writes_shares_one_wakeup_that_follows_it(app):
    printed = subprocess.check_output([sys.executable, "-c", BURST], text=True, timeout=50)

    assert printed.split() == ["sent", "burst", "sent", "sent"]
