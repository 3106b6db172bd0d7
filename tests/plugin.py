"""Gives each pytest run its own throw-away PostgreSQL and Redis, before Django's settings load."""

import os
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.core.management import CommandError

from benchmarks.site import is_site_setting
from feedsite.local.stores import open_stores
from tests.cluster import Cluster


def pytest_addoption(parser):
    parser.addoption("--cluster", action="store_true", help="keep the lists in a Redis Cluster")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="feedsite-tests-")))
    try:
        stores = stack.enter_context(open_stores(folder, given={}, durable=False))
    except CommandError as error:
        raise pytest.UsageError(str(error)) from None

    # Whatever the developer's shell or ./.feedsite names is real data, which no test may reach.
    for name in list(filter(is_site_setting, os.environ)):
        del os.environ[name]
    os.environ.update(
        stores.env, FEEDSITE_DATA=str(folder), DJANGO_SETTINGS_MODULE="feedsite.settings"
    )
    early_config.cluster = None
    if early_config.known_args_namespace.cluster:
        early_config.cluster = stack.enter_context(Cluster(folder))
        os.environ["FEEDSITE_CLUSTER_URLS"] = early_config.cluster.urls
