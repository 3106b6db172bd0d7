import pytest
from django.contrib.auth.models import User
from django.test import Client

from ranking.models import Ranker

LIST = "/admin/ranking/ranker/"


@pytest.fixture
def operator(app):
    client = Client()
    user = User.objects.create_superuser("operator")
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def ranker(score, **fields):
    counts = {"events": 100, "held_out_events": 10}
    return Ranker.objects.create(weights={}, score=score, incumbent_score=0.1, **counts, **fields)


def test_the_admin_lists_models_with_their_scores_and_rolls_back(operator):
    older, _ = ranker(0.412), ranker(0.437, is_live=True)
    page = operator.get(LIST).text
    assert "0.412" in page
    assert "0.437" in page

    operator.post(LIST, {"action": "go_live", "_selected_action": older.pk})
    assert Ranker.objects.get(is_live=True) == older
    operator.post(LIST, {"action": "use_default_weights", "_selected_action": older.pk})
    assert not Ranker.objects.filter(is_live=True).exists()
