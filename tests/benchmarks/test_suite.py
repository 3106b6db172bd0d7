"""Every benchmark, at a tiny scale."""

import gzip
import json
import random
import subprocess
import sys

import pytest

from benchmarks.suite import BENCHMARKS

pytestmark = pytest.mark.slow


@pytest.fixture
def graphs(tmp_path):
    draw = random.Random(1).randrange
    lines = ["# A comment", "1\t1", *(f"{draw(60)}\t{draw(60)}" for _ in range(900))]
    (tmp_path / "tiny.txt.gz").write_bytes(gzip.compress("\r\n".join(lines).encode()))
    return tmp_path


def test_every_benchmark_gives_figures_but_no_verdict_at_a_small_scale(graphs):
    options = ["--graphs", graphs, "--scale=0.01", "--seed=7", "--json"]

    report = json.loads(subprocess.check_output([sys.executable, "-m", "benchmarks", *options]))

    assert report["seed"] == 7
    timed = {figure["benchmark"] for figure in report["figures"] if figure["value"] > 0}
    assert timed == set(BENCHMARKS)
    assert {figure["verdict"] for figure in report["figures"]} <= {None, "not judged"}
