"""This app's passes."""

from discovery.suggestions import popular
from discovery.trends import counting

ALL_PASSES = (counting.PASSES, popular.PASSES)


def request_full_passes() -> None:
    """Have each run soon and in full, because rows were added with past times."""
    for passes in ALL_PASSES:
        passes.request_full()
