import os
import signal
import subprocess

import psutil
import pytest
from django.core.management import CommandError

from feedsite.local.data_folder import read_env, update_env
from feedsite.local.pidfile import Entry, PidFile
from feedsite.local.supervision import Program, stop_leftovers, supervise


@pytest.mark.parametrize(("recorded_earlier_by", "exit_code"), [(0, -signal.SIGTERM), (60, None)])
def test_a_leftover_is_stopped_but_not_a_later_holder_of_its_pid(
    tmp_path, recorded_earlier_by, exit_code
):
    process = subprocess.Popen(["sleep", "60"], process_group=0)
    started_at = psutil.Process(process.pid).create_time() - recorded_earlier_by
    entries = {"web": Entry(process.pid, started_at, signal.SIGTERM)}
    PidFile(tmp_path.stat().st_ino, entries).write(tmp_path / "roles.pids")

    stop_leftovers(tmp_path)

    assert process.poll() == exit_code
    process.kill()
    process.wait()


@pytest.mark.slow
def test_a_program_that_cannot_start_is_reported_with_its_last_words(tmp_path):
    broken = Program("broken", ["/bin/sh", "-c", "echo no such luck; exit 1"])

    with (
        supervise("test", [broken], folder=tmp_path, env=os.environ) as supervisor,
        pytest.raises(CommandError, match=r"(?s)broken cannot start.*no such luck"),
    ):
        supervisor.wait_until(lambda: False, what="It")


def test_the_operators_lines_in_the_env_file_are_kept(tmp_path):
    (tmp_path / "env").write_text("# Mine\nFEEDSITE_FEED_CAP=50\nREDIS_URL=old\n")

    update_env(tmp_path, {"REDIS_URL": "new"})

    assert read_env(tmp_path) == {"FEEDSITE_FEED_CAP": "50", "REDIS_URL": "new"}
    assert (tmp_path / "env").read_text().startswith("# Mine\n")
