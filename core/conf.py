"""Caching values that depend on the settings alone."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.core.signals import setting_changed

T = TypeVar("T")


def from_settings(derive: Callable[[], T]) -> Callable[[], T]:
    """Compute a value once, and again if a test changes a setting.

    Django reads each setting through a proxy, which is slow, and a page reads about twenty.
    """
    cached = cache(derive)
    setting_changed.connect(lambda **_: cached.cache_clear(), weak=False)
    return cached
