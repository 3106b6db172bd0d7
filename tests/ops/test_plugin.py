import os
from pathlib import Path

import pytest
import redis
from django.conf import settings
from django.db import connection

from feedsite.local.data_folder import read_env


@pytest.mark.django_db
def test_the_suite_runs_on_servers_of_its_own():
    private = read_env(Path(os.environ["FEEDSITE_DATA"]))

    with connection.cursor() as cursor:
        cursor.execute("SHOW port")
        [port] = cursor.fetchone()

    assert f":{port}/" in private["DATABASE_URL"]
    assert private["REDIS_URL"] == settings.REDIS_URL
    assert redis.Redis.from_url(settings.REDIS_URL).ping()
