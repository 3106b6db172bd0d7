"""Starts a temporary PostgreSQL and Redis for each process that runs tests, before Django loads."""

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
    parser.addoption("--cluster", action="store_true", help="keep lists and caches in a cluster")


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config):
    stack = ExitStack()
    early_config.add_cleanup(stack.close)
    folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="feedsite-tests-")))

    # The developer's shell and ./.feedsite may name real data, which no test may reach.
    for name in list(filter(is_site_setting, os.environ)):
        del os.environ[name]
    os.environ.update(FEEDSITE_DATA=str(folder), DJANGO_SETTINGS_MODULE="feedsite.settings")
    # Otherwise each of a site's six processes would compile the project again, in every test.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    early_config.cluster = None
    options = early_config.known_args_namespace
    if options.numprocesses and not options.usepdb and "PYTEST_XDIST_WORKER" not in os.environ:
        return  # This is pytest-xdist's controller, which runs no tests.

    try:
        os.environ.update(stack.enter_context(open_stores(folder, given={}, durable=False)).env)
    except CommandError as error:
        raise pytest.UsageError(str(error)) from None
    if options.cluster:
        early_config.cluster = stack.enter_context(Cluster(folder))
        os.environ.update(early_config.cluster.settings)
