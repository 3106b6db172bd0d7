import sys
from pathlib import Path

import pytest

from benchmarks.figures import Figure, Rival, Target
from benchmarks.peers import Peers
from benchmarks.report import Report


@pytest.mark.parametrize(
    ("figure", "verdict"),
    [
        (Figure("speed", 400, Rival("peer", 100), Target("at least", 4)), "met"),
        (Figure("speed", 399, Rival("peer", 100), Target("at least", 4)), "MISSED"),
        (Figure("speed", 400, Rival("peer", None), Target("at least", 4)), "not judged"),
        (Figure("size", 6_000, target=Target("at most", 6_000)), "met"),
        (Figure("size", 6_001, target=Target("at most", 6_000)), "MISSED"),
    ],
)
def test_the_table_gives_a_verdict(figure, verdict, capsys):
    report = Report(seed=1, scale=1)
    report.add("example", [figure])

    report.print_table()

    assert f"| {verdict} " in capsys.readouterr().out


def test_a_peer_runs_once_and_on_this_python(tmp_path):
    script, calls = tmp_path / "peer.sh", tmp_path / "calls"
    script.write_text(
        f"""#!/bin/sh
        python3 -c 'import sys; print(sys.executable)' >> {calls}
        echo 'Some progress'
        echo '{{"speed": 5, "size": 7}}'
        """
    )
    script.chmod(0o755)
    peers = Peers(tmp_path)

    rivals = [peers.rival("peer", "speed"), peers.rival("peer", "size")]

    assert rivals == [Rival("peer", 5, is_peer=True), Rival("peer", 7, is_peer=True)]
    [python] = calls.read_text().splitlines()
    assert Path(python).samefile(sys.executable)
