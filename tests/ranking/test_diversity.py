from collections import Counter

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from ranking.diversity import arrange


def page_of(authors, size, shown=()):
    waiting = np.array(authors, np.int32)
    return arrange(waiting, count=size, shown=shown, on_page=0, page_size=size)


def test_a_varied_order_is_unchanged():
    assert page_of([1, 1, 2, 3, 1, 4], 6) == [0, 1, 2, 3, 4, 5]


def test_a_run_is_broken_also_across_pages():
    assert page_of([1, 1, 2, 3], 4, shown=[1, 1]) == [2, 0, 1, 3]


def test_an_author_gets_half_a_page_while_others_have_posts_left():
    authors = [99] * 50 + list(range(1, 50))

    assert Counter(authors[index] for index in page_of(authors, 20))[99] == 10


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.integers(1, 4), max_size=30), st.integers(1, 30))
def test_nothing_is_lost_and_no_run_reaches_three_while_another_author_waits(authors, size):
    chosen = page_of(authors, size)

    assert len(set(chosen)) == len(chosen) == min(size, len(authors))
    for end in range(3, len(chosen) + 1):
        run = {authors[index] for index in chosen[end - 3 : end]}
        waiting = {author for index, author in enumerate(authors) if index not in chosen[:end]}
        assert len(run) > 1 or waiting <= run
