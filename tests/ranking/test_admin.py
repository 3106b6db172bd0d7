import pytest
from django.test import Client

from ranking.models import Ranker
from tests.factories import RankerFactory, StaffFactory

LIST = "/admin/ranking/ranker/"


@pytest.fixture
def operator(app):
    client = Client()
    user = StaffFactory(is_superuser=True)
    client.force_login(user, "django.contrib.auth.backends.ModelBackend")
    return client


def test_the_admin_lists_models_with_their_scores_and_rolls_back(operator):
    older, _ = RankerFactory(score=0.412), RankerFactory(score=0.437, is_live=True)
    page = operator.get(LIST).text
    assert "0.412" in page
    assert "0.437" in page

    operator.post(LIST, {"action": "go_live", "_selected_action": older.pk})
    assert Ranker.objects.get(is_live=True) == older
    operator.post(LIST, {"action": "use_default_weights", "_selected_action": older.pk})
    assert not Ranker.objects.filter(is_live=True).exists()
