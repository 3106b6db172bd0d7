"""On the PYTHONPATH of the site under test, so that each of its processes gets the hooks."""

import django

_setup = django.setup


def setup(*arguments, **options):
    _setup(*arguments, **options)
    import tests.faults.hooks  # noqa: F401


django.setup = setup
