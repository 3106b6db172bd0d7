"""Values that follow from the settings alone."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

from django.core.signals import setting_changed

T = TypeVar("T")


def from_settings(derive: Callable[[], T]) -> Callable[[], T]:
    """Work a value out once, or again if a test changes a setting.

    Django reads each setting through a proxy, and a page would pay for that twenty times.
    """
    remembered = cache(derive)
    setting_changed.connect(lambda **_: remembered.cache_clear(), weak=False)
    return remembered
