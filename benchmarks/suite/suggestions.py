"""How well suggestions predict follows that were hidden from the site, on real graphs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from statistics import mean

from benchmarks.checks import expect
from benchmarks.figures import Figure, Rival, Target
from benchmarks.model import read_edges
from benchmarks.run import Run
from benchmarks.stopwatch import Call, make

VIEWERS = 500
MIN_FOLLOWS = 10
HIDDEN_SHARE = 0.2
SUGGESTIONS = 10

Graph = Mapping[str, set[str]]


def measure(run: Run) -> Iterator[Figure]:
    for file in sorted(run.graphs.iterdir()) if run.graphs else ():
        yield _measure_graph(run, file)


def _measure_graph(run: Run, file: Path) -> Figure:
    following: dict[str, set[str]] = defaultdict(set)
    for follower, followee in read_edges(file):
        if follower != followee:
            following[follower].add(followee)
    with run.new_site() as driver:
        eligible = sorted(name for name in following if len(following[name]) >= MIN_FOLLOWS)
        hidden = {}
        for viewer in driver.random.sample(eligible, min(run.scaled(VIEWERS), len(eligible))):
            follows = sorted(following[viewer])
            hidden[viewer] = {*driver.random.sample(follows, int(len(follows) * HIDDEN_SHARE))}
            following[viewer] -= hidden[viewer]
        edges = [(name, other) for name in following for other in sorted(following[name])]
        driver.random.shuffle(edges)  # The order of a file says nothing of when follows began.
        driver.import_follows(edges)
        driver.stores.wait_until_idle()
        path = f"/v1/me/suggestions?limit={SUGGESTIONS}"
        pages = make(driver.site, [Call("GET", path, viewer) for viewer in hidden])

    ours, theirs = [], []
    for (viewer, wanted), page in zip(hidden.items(), pages, strict=True):
        suggested = [item["id"] for item in page["items"]]
        is_new = not {viewer, *following[viewer]} & {*suggested}
        expect(is_new and len({*suggested}) == SUGGESTIONS, f"{viewer} was given {suggested}.")
        ours.append(_precision(suggested, wanted))
        theirs.append(_precision(_friends_of_friends(following, viewer), wanted))
    target = Target("at least", 1.6 if "wiki-vote" in file.name.lower() else 1)
    rival = Rival("friends of friends", mean(theirs) * 100)
    return Figure(f"{file.name}: suggestions that were hidden, %", mean(ours) * 100, rival, target)


def _friends_of_friends(following: Graph, viewer: str) -> list[str]:
    friends = following[viewer]
    counts = Counter(other for friend in friends for other in following.get(friend, ()))
    new = counts.keys() - friends - {viewer}
    return sorted(new, key=lambda name: (-counts[name], name))[:SUGGESTIONS]


def _precision(suggested: Sequence[str], hidden: set[str]) -> float:
    return len(hidden.intersection(suggested)) / min(SUGGESTIONS, len(hidden))
