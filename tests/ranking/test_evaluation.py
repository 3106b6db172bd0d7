import io
import json
import os
import random
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from ranking.learning.for_you_evaluation import evaluate_for_you
from ranking.learning.metrics import Estimate, rank_of
from ranking.learning.replay import Replay, replay
from ranking.signals import Interaction
from tests.ranking.histories import START, as_csv, circle_rows, history_of, loyal_rows

RANKERS = ["newest", "popular", "hot", "affinity", "default", "trained"]
ROW = ("fan", "author", "post", START, START + 5, "like")


@pytest.fixture
def evaluate(tmp_path):
    def run(text, *options):
        file, output, notes = tmp_path / "log.csv", io.StringIO(), io.StringIO()
        file.write_text(text)
        call_command("ranker", "evaluate", str(file), *options, stdout=output, stderr=notes)
        return output.getvalue(), notes.getvalue()

    return run


def reference_ranks(rows):
    """Yield the ranks that newest first and most engaged give to each test event's post."""
    rows = sorted(rows, key=lambda row: row[4])
    cut = rows[int(len(rows) * 0.7)][4]
    posts = sorted({(row[3], row[2], row[1]) for row in rows}, reverse=True)
    for viewer, _, post, _, now, _ in (row for row in rows if row[4] >= cut):
        past = [row for row in rows if row[4] < now]
        done, engaged = {row[2] for row in past if row[0] == viewer}, [row[2] for row in past]
        newest = [entry for entry in posts if entry[0] <= now][:300]
        newest = [name for _, name, author in newest if author != viewer and name not in done]
        if post in newest:
            popular = sorted(newest, key=lambda name: -engaged.count(name))
            yield newest.index(post) + 1, popular.index(post) + 1


def test_the_figures_follow_the_documented_method(evaluate):
    rng, rows = random.Random(2), loyal_rows(400)
    for row in rng.choices(rows, k=150):
        viewer = rng.choice([row[0], row[1], "visitor"])
        rows.append((viewer, *row[1:4], rng.randrange(row[3], START + 250_000), "comment"))
    report = json.loads(evaluate(as_csv(rows), "--json")[0])

    expected = np.array(list(reference_ranks(rows))).T
    assert (
        report["events"]["tested"] == expected.shape[1] == 165 - report["events"]["skipped"] < 165
    )
    for name, ranks in zip(RANKERS, expected, strict=False):
        assert report["ndcg@20"][name] == pytest.approx(np.mean((ranks <= 20) / np.log2(ranks + 1)))
        assert report["recall@20"][name] == pytest.approx(np.mean(ranks <= 20))
        assert report["mrr"][name] == pytest.approx(np.mean(1 / ranks))


def test_the_command_needs_no_database_and_the_model_learns_a_preference(tmp_path):
    (tmp_path / "log.csv").write_text(as_csv(loyal_rows(400)))
    command = [
        sys.executable,
        "-m",
        "feedsite",
        "ranker",
        "evaluate",
        tmp_path / "log.csv",
        "--json",
    ]
    no_servers = os.environ | {"DATABASE_URL": "", "REDIS_URL": ""}
    report = json.loads(subprocess.check_output(command, env=no_servers))

    ndcg = report["ndcg@20"]
    assert list(ndcg) == RANKERS
    assert min(ndcg["trained"], ndcg["affinity"], ndcg["default"]) > 1.5 * ndcg["newest"]
    low, high = report["intervals"]["ndcg@20"]["trained"]
    assert low < ndcg["trained"] < high


def test_for_you_is_compared_with_formulas_that_rank_every_earlier_post(evaluate):
    rows = circle_rows(40)
    rows += [("fan", "writer", n, START + 50_000, START + 50_000, "hide") for n in range(3)]
    rows.append(("visitor", *rows[0][1:4], START + 10**6, "like"))
    report = json.loads(evaluate(as_csv(rows), "--for-you", "--json")[0])

    cut = sorted(row[4] for row in rows)[int(len(rows) * 0.7)]
    ranks = []
    for viewer, _, _, posted_at, now, _ in (r for r in rows if r[4] >= cut and r[5] == "like"):
        done = {row[2] for row in rows if row[0] == viewer and row[4] < now}
        ranks.append(len({row[2] for row in rows if posted_at <= row[3] <= now} - done))
    assert list(report["ndcg@20"]) == ["newest", "hot", "trending", "default", "trained"]
    assert report["mrr"]["newest"] == pytest.approx(np.mean(1 / np.array(ranks)))


def test_a_post_that_for_you_does_not_find_counts_as_zero(monkeypatch):
    history = history_of(circle_rows(60))
    found = evaluate_for_you(history).estimates["ndcg@20"]
    assert found["trained"].mean > 1.2 * max(found[n].mean for n in ("newest", "hot", "trending"))

    choice, cut = Replay.choice, history.split(0.7)[1]["at"][0]
    monkeypatch.setattr(
        Replay, "choice", lambda self, event, feed: event.at < cut and choice(self, event, feed)
    )
    missed = evaluate_for_you(history).estimates["ndcg@20"]
    assert (missed["trained"].mean, missed["default"].mean) == (0, 0)
    assert missed["newest"] == found["newest"]


def test_the_table_comes_with_notes_on_odd_rows(evaluate):
    odd = [(*ROW[:5], "Clap"), (*ROW[:4], START - 5, "like")]
    table, notes = evaluate(as_csv(loyal_rows(100) + odd))
    assert "NDCG@20" in table
    assert "Trained model" in table
    assert "count as likes: 1, 'clap'" in notes
    assert "before their post are left out: 1" in notes


def test_the_order_of_rows_and_the_format_of_times_do_not_matter():
    rows = [ROW, ("other", "author", "twin", START, START + 9, "Comment")]
    reformatted = [(*row[:3], "2023-11-14T22:13:20Z", row[4] * 1000, row[5]) for row in rows[::-1]]
    history = history_of(rows)
    assert history.events.tolist() == history_of(reformatted).events.tolist()
    assert history.events["act"].tolist() == [Interaction.LIKE, Interaction.REPLY]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("viewer,post\n1,2\n", "Not found: author"),
        (as_csv([]), "too little data"),
        (as_csv([ROW]), "too little data"),
        (as_csv([ROW, (*ROW[:4], "01/02/2024", "like")]), "Line 3: `engagement_time`.*ambiguous"),
        (as_csv([("", *ROW[1:])]), "Line 2: `viewer`"),
        (as_csv([ROW, ("fan", "impostor", *ROW[2:])]), "Line 3: .*another author"),
    ],
)
def test_a_bad_log_is_refused_with_the_cause(evaluate, text, message):
    with pytest.raises(CommandError, match=message):
        evaluate(text)


def test_a_post_that_is_no_longer_among_the_newest_is_skipped():
    rows = [("fan", "author", n, START + n, START + 999, "like") for n in range(301)]
    history = history_of(rows)
    assert [choice.chosen for choice in replay(history, history.events, label="")] == [
        *reversed(range(300))
    ]


def test_ties_go_to_the_newer_post():
    assert [rank_of(row, np.array([1.0, 2.0, 1.0, 2.0])) for row in range(4)] == [3, 1, 4, 2]


def test_more_events_from_the_same_viewers_do_not_narrow_an_interval():
    values, viewers = np.tile([0.0, 1.0], 50), np.arange(100)
    once = Estimate.of(values, viewers)
    assert once.high - once.mean == pytest.approx(1.96 * values.std(ddof=1) / 10, rel=1e-3)
    assert Estimate.of(np.tile(values, 4), np.tile(viewers, 4)).high == pytest.approx(once.high)
