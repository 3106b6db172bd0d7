"""`make soak` runs the first test at length. `make faults` runs it briefly."""

import pytest

from tests.faults.soak.run import Soak
from tests.faults.soak.stage import running_stage

pytestmark = pytest.mark.faults


def test_soak(tmp_path, pytestconfig):
    options = pytestconfig.option
    with running_stage(tmp_path) as stage:
        for switch in options.switch:
            stage.rig.switches.note(switch, "on")
        Soak(stage, seed=options.seed, operations=options.operations, minutes=options.minutes).run()
