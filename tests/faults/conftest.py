import math
from functools import partial

import pytest

from tests.faults.rig import running_rig
from tests.faults.trial import HEADING, trial_on

pytest.register_assert_rewrite("tests.machine", "tests.faults.soak")

_rows = []


def pytest_addoption(parser):
    add = parser.getgroup("soak").addoption
    add("--seed", type=int, default=1, help="decides the soak's faults and operations")
    add("--operations", type=int, default=3_000, help="ends the soak after that many")
    add("--minutes", type=float, default=math.inf, help="ends the soak after that long")
    add("--switch", action="append", default=[], help="breaks the site: see tests/faults/hooks.py")


@pytest.fixture(scope="module")
def shared_rig(tmp_path_factory):
    with running_rig(tmp_path_factory.mktemp("faults")) as rig:
        yield rig


@pytest.fixture
def rig(shared_rig):
    shared_rig.switches.clear()
    shared_rig.redis.client.config_resetstat()
    earlier = len(shared_rig.site.output())
    yield shared_rig
    print(shared_rig.site.output()[earlier:])  # Shown if the test fails.


@pytest.fixture
def fault(rig):
    return partial(trial_on, rig, report=_rows.append)


def pytest_terminal_summary(terminalreporter):
    if _rows:
        terminalreporter.section("the table for docs/reliability.md")
        terminalreporter.line("\n".join([HEADING, *_rows]))
