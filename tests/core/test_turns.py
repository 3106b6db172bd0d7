import threading

import pytest

from core import turns


@pytest.fixture
def patient(monkeypatch):
    monkeypatch.setattr(turns, "PATIENCE_SECONDS", 30)


def another_thread_gets_a_turn(*, within):
    got = threading.Event()
    threading.Thread(target=turns.in_turn, args=[got.set]).start()
    return got.wait(within)


def test_a_turn_is_kept_until_its_thread_gives_way(patient):
    def work():
        kept = not another_thread_gets_a_turn(within=0.05)
        return kept, turns.giving_way(lambda: another_thread_gets_a_turn(within=5))

    assert turns.in_turn(work) == (True, True)


def test_a_failure_gives_the_turn_back(patient):
    with pytest.raises(ZeroDivisionError):
        turns.in_turn(lambda: turns.giving_way(lambda: 1 / 0))

    assert another_thread_gets_a_turn(within=5)


def test_a_thread_that_is_stuck_in_its_turn_holds_nobody_up():
    assert turns.in_turn(lambda: another_thread_gets_a_turn(within=5))
