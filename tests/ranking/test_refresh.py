import io

from django.core.management import call_command

from ranking import refresh
from ranking.models import Affinity


def test_other_apps_steps_run_after_the_rankers_own(pair, monkeypatch):
    reader, author = pair
    reader.add("likes", author.publish())
    found = []
    monkeypatch.setattr(refresh, "steps", [lambda: found.append(Affinity.objects.count())])
    call_command("ranker", "refresh", stdout=io.StringIO())
    assert found == [1]
