from datetime import timedelta

from django.utils import timezone

from core import ids
from tests.app import at_once


def test_concurrent_draws_never_meet_and_always_rise(app):
    runs = at_once([lambda: [ids.generate() for _ in range(300)]] * 4)

    assert all(run == sorted(run) for run in runs)
    assert len({generated for run in runs for generated in run}) == 1_200


def test_an_id_holds_its_time(app):
    assert abs(ids.time_of(ids.generate()) - timezone.now()) < timedelta(seconds=5)


def test_a_reserved_range_is_not_drawn_again(app):
    first = ids.generate(5_000_000)

    assert ids.generate() >= first + 5_000_000
