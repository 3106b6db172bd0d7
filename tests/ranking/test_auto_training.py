from datetime import timedelta

import pytest
from django.db.models import F
from django.utils import timezone

from core.models import Job
from ranking import auto_training
from ranking.auto_training import claim, record_end, supervise
from ranking.models import Ranker, Training
from tests.ranking.histories import import_loyal_site


def wait(**time):
    back = timedelta(**time)
    Training.objects.update(not_before=F("not_before") - back, ended_at=F("ended_at") - back)


@pytest.fixture
def like(pair, monkeypatch):
    monkeypatch.setattr(auto_training, "MIN_ENGAGEMENTS", 2)
    reader, author = pair
    return lambda count: [reader.add("likes", post) for post in author.publish_many(count)]


def test_training_is_due_with_enough_history_then_at_each_doubling_or_week(like):
    for new_likes, days, is_due in [
        (1, 0, False),
        (1, 0, True),
        (1, 6, False),
        (1, 0, True),
        (0, 8, True),
    ]:
        like(new_likes)
        wait(days=days, minutes=1)
        assert claim() == is_due
        if is_due:
            record_end(auto_training.count_engagements())


def test_one_scheduler_trains_and_a_run_that_keeps_dying_waits_longer(like):
    like(2)
    assert [claim(), claim()] == [True, False]
    wait(seconds=21)
    assert claim()
    wait(seconds=21)
    assert not claim()
    wait(seconds=60)
    assert claim()


def test_it_can_be_switched_off(like, settings):
    settings.FEEDSITE_AUTO_TRAIN = False
    like(2)
    supervise()
    assert not Training.objects.filter(attempts__gt=0).exists()


@pytest.mark.slow
def test_the_scheduler_trains_outside_the_workers_and_again_after_a_kill(app, monkeypatch):
    monkeypatch.setattr(auto_training, "MIN_ENGAGEMENTS", 200)
    monkeypatch.setenv("FEEDSITE_DISCOVERY", "off")
    import_loyal_site(200)
    app.catch_up()
    supervise()
    killed = auto_training._child
    wait(minutes=1)
    supervise()
    assert auto_training._child is killed
    assert Training.objects.get().not_before > timezone.now()
    killed.kill()
    killed.wait()

    wait(minutes=1)
    supervise()
    assert not Job.objects.exists()
    assert auto_training._child.wait() == 0
    assert Ranker.objects.count() == 1
    wait(minutes=1)
    assert not claim()
