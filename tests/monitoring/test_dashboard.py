from datetime import UTC, datetime
from unittest import mock

import pytest
from django.contrib.auth.models import Group, Permission
from django.test import Client

from core import totals
from core.models import Job
from feeds.metrics import PAGES, UNRANKED_PAGES
from feedsite.monitoring import history
from feedsite.monitoring.history import MINUTE, take_sample
from feedsite.monitoring.models import Sample
from tests.app import at_once
from tests.factories import JobFactory, StaffFactory

DASHBOARD = "/admin/monitoring/sample/"
NOON = datetime(2027, 1, 1, 12, tzinfo=UTC)


@pytest.fixture
def set_clock(monkeypatch):
    """Return a function that sets the clock to a number of minutes after noon."""
    clock = mock.Mock(**{"value.return_value": NOON})
    monkeypatch.setattr(history, "_THIS_MINUTE", clock)
    return lambda minutes: clock.value.configure_mock(return_value=NOON + minutes * MINUTE)


@pytest.fixture
def operator(app):
    user = StaffFactory()
    user.user_permissions.add(Permission.objects.get(codename="view_sample"))
    yield logged_in(user)
    user.delete()


def logged_in(user):
    client = Client()
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def serve(*, ranked, unranked):
    PAGES["ranked"].add(ranked + unranked)
    UNRANKED_PAGES.add(unranked)
    totals.save()


def test_it_is_linked_from_the_index_for_those_with_its_permission(operator):
    moderator = StaffFactory()
    moderator.groups.set(Group.objects.all())
    other = logged_in(moderator)

    assert DASHBOARD in operator.get("/admin/").text
    assert DASHBOARD not in other.get("/admin/").text
    assert other.get(DASHBOARD).status_code == 403
    assert Client().get(DASHBOARD).status_code == 302
    moderator.delete()


def test_with_no_data_it_says_so(operator):
    page = operator.get(DASHBOARD)

    titles = [plot.chart.title for plot in page.context["plots"]]
    assert titles[:3] == ["Fan-out lag", "Read p99", "Served unranked"]
    assert "Nothing measured in this hour" in page.text
    assert "no recent sample" in page.text


def test_it_plots_each_minute_up_to_now_and_leaves_gaps_open(operator, set_clock):
    serve(ranked=0, unranked=1_000)
    for minute, unranked in {0: 1, 1: 2, 2: 0, 5: 1}.items():
        set_clock(minute)
        take_sample()
        serve(ranked=4 - unranked, unranked=unranked)

    page = operator.get(DASHBOARD)

    [line] = page.context["plots"][2].lines
    assert [point.label for point in line.points] == ["12:00: 25%", "12:01: 50%", "12:05: 25%"]
    assert line.path.count("M") == 2
    assert line.overall == "25%"
    assert "no recent sample" not in page.text


def test_schedulers_share_one_sample_a_minute_and_keep_an_hour(app, set_clock):
    for minute in (0, 30, 30, 61):
        set_clock(minute)
        at_once([take_sample] * 3)

    assert sorted((sample.minute - NOON) // MINUTE for sample in Sample.objects.all()) == [30, 61]


def test_it_lists_jobs_that_were_set_aside_with_their_errors_as_text(operator):
    JobFactory(subject=111222333, set_aside=True, last_error="<b>Boom</b>")
    JobFactory(subject=444555666)

    page = operator.get(DASHBOARD).text

    assert "111222333" in page
    assert "&lt;b&gt;Boom" in page
    assert "444555666" not in page


@pytest.fixture
def superuser(app):
    return logged_in(StaffFactory(is_superuser=True))


def set_all_aside():
    Job.objects.update(set_aside=True, failures=4)
    return Job.objects.earliest("id").id


def test_a_job_that_is_retried_gets_done(app, superuser):
    app.account("asha").publish()
    app.server.delete("/v1/accounts/asha")
    set_all_aside()
    job = Job.objects.get(kind="erase_account").id

    assert f"jobs/{job}/retry/" in superuser.get(DASHBOARD).text
    superuser.post(f"{DASHBOARD}jobs/{job}/retry/")
    assert Job.objects.get(id=job).failures == 0
    app.catch_up()

    assert not Job.objects.filter(id=job).exists()


@pytest.mark.parametrize(("kind", "may"), [("deliver_post", True), ("erase_account", False)])
def test_a_delivery_can_be_dropped_and_an_erasure_cannot(superuser, kind, may):
    JobFactory(kind=kind)
    drop = f"{DASHBOARD}jobs/{set_all_aside()}/drop/"

    assert (drop in superuser.get(DASHBOARD).text) == may
    assert superuser.get(drop).status_code == 405
    assert ("was dropped" in superuser.post(drop, follow=True).text) == may
    assert Job.objects.exists() != may


def test_viewing_the_dashboard_does_not_allow_changing_jobs(operator):
    JobFactory()
    job = set_all_aside()

    for verb in ("retry", "drop"):
        assert operator.post(f"{DASHBOARD}jobs/{job}/{verb}/").status_code == 403
    assert Job.objects.get().set_aside
