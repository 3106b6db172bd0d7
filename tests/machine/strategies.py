"""The random arguments of the rules. A value that is listed twice is drawn twice as often."""

from hypothesis import strategies as st

from tests.machine.model import GROUPS, HANDLES, PEOPLE

AUTHOR = "the author"


def one_of(*values):
    return st.sampled_from(values)


people, groups, handles = one_of(*PEOPLE), one_of(*GROUPS), one_of(*PEOPLE, *HANDLES)
finders = handles | st.none()
"""None is the server key alone, which discovery treats as a stranger."""
pairs = st.sampled_from([(one, other) for one in HANDLES for other in HANDLES if one != other])
follows = st.sampled_from([(one, other) for one in PEOPLE for other in HANDLES if one != other])
memberships = st.tuples(people, groups)
indices = st.integers(0, 30)
limits = st.integers(1, 7)
mostly_true = one_of(True, True, True, False)

types = one_of("post", "post", "run", "release")
type_filters = one_of(None, None, "run", "post,release")
keys = one_of("x", "x", "y")
tags = one_of("sun", "SUN", "rain")
hours_ago = one_of(1, 2, 30, 31, 55)
timelines = one_of(
    *[(AUTHOR,)] * 5,
    *[("g",), ("h",), ("k",)] * 2,
    *[("g", AUTHOR), (AUTHOR, "k"), ("k", "g"), (AUTHOR, "g", "k"), ("h", "k"), ("k", "a")],
)

bodies = st.fixed_dictionaries(
    {
        "content": one_of("One", "Two #sun", "#Sun and #rain", "#rain"),
        "given_tags": one_of(None, None, None, (), ("Rain",)),
        "mentions": one_of((), (), ("a",), ("g", "c")),
        "data": one_of({}, {"km": 5}),
    }
)
drafts = st.fixed_dictionaries(
    {
        "author": handles,
        "timelines": timelines,
        "audience": one_of(*["public"] * 6, "followers"),
        "excluded": one_of(*[()] * 12, *[(person,) for person in PEOPLE]),
        "type": types,
        "key": one_of(None, None, None, "x", "x", "y"),
        "body": bodies,
    }
)
