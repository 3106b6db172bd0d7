from datetime import timedelta

from django.db.models.functions import Now

from core.jobs import backlog
from core.models import Job


def test_a_stall_is_logged_at_its_start_now_and_then_and_at_its_end(app, pair, caplog, monkeypatch):
    def logged():
        caplog.clear()
        for _ in range(3):
            backlog.log_stall()
        return caplog.messages

    monkeypatch.setattr(backlog, "_warned_at", None)
    pair[1].publish_many(2)
    assert logged() == []

    Job.objects.update(not_before=Now() - timedelta(minutes=1))
    [warning] = logged()
    assert "stalled. Jobs waiting: 2 deliver_post" in warning
    assert logged() == []

    backlog._warned_at -= backlog.REPEAT_SECONDS
    assert len(logged()) == 1

    app.catch_up()
    assert logged() == ["Background work is no longer stalled."]
