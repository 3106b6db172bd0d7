import json
import os
import signal
import subprocess
import sys

import psutil
import pytest
from django.core.management import CommandError

from benchmarks.waiting import wait_for
from feedsite.local.data_folder import read_env, update_env
from feedsite.local.pidfile import PidFile, stop_recorded
from feedsite.local.supervision import Program, supervise

SLEEP = "import time; time.sleep(60)"


@pytest.mark.parametrize(("recorded_earlier_by", "exit_code"), [(0, -signal.SIGTERM), (60, None)])
def test_a_leftover_is_stopped_but_not_a_process_that_reuses_its_pid(
    tmp_path, recorded_earlier_by, exit_code
):
    process = subprocess.Popen(["sleep", "60"], process_group=0)
    started_at = psutil.Process(process.pid).create_time() - recorded_earlier_by
    # Earlier releases write this same format.
    entry = {"pid": process.pid, "started_at": started_at, "stop_signal": signal.SIGTERM}
    content = {"folder_inode": tmp_path.stat().st_ino, "entries": {"web": entry}, "crashes": {}}
    (tmp_path / "roles.pids").write_text(json.dumps(content))

    stop_recorded(tmp_path / "roles.pids")

    assert process.poll() == exit_code
    process.kill()
    process.wait()


@pytest.mark.slow
def test_a_program_that_cannot_start_is_reported_with_the_end_of_its_log(tmp_path):
    broken = Program("broken", ["/bin/sh", "-c", "echo no such luck; exit 1"])

    with (
        supervise("test", [broken], folder=tmp_path, env=os.environ) as supervisor,
        pytest.raises(CommandError, match=r"(?s)broken cannot start.*no such luck"),
    ):
        supervisor.wait_until(lambda: False, what="It")


def test_logs_are_rotated_and_only_echoed_programs_reach_the_terminal(tmp_path, capfd):
    long_lines = "for _ in range(45): print('x' * 2**20)"
    quiet = Program("quiet", [sys.executable, "-uc", f"{long_lines}\nprint('end'); {SLEEP}"])
    loud = Program("loud", ["/bin/sh", "-c", r"printf '100%%s \377\n'; exec sleep 60"], echo=True)
    logs = tmp_path / "logs"

    with supervise("test", [quiet, loud], folder=tmp_path, env=os.environ):
        wait_for(lambda: (logs / "quiet.log").read_text().endswith("end\n"), despite=(OSError,))

    sizes = {log.name: log.stat().st_size for log in logs.glob("quiet*")}
    assert sizes.keys() == {"quiet.log", "quiet.log.1", "quiet.log.2"}
    assert max(sizes.values()) <= 10 * 2**20
    assert capfd.readouterr().err == (logs / "loud.log").read_text() == "100%s \ufffd\n"


def test_a_program_that_ignores_its_stop_signal_is_killed(tmp_path):
    command = ["/bin/sh", "-c", "trap '' TERM; echo ready; exec sleep 60"]
    program = Program("stuck", command, stop_seconds=0)

    with supervise("test", [program], folder=tmp_path, env=os.environ) as supervisor:
        wait_for((tmp_path / "logs/stuck.log").exists)
        entry = PidFile.read(supervisor.pidfile).entries["stuck"]
        assert entry.is_running()
        supervisor.process.terminate()

        assert supervisor.process.wait(20) == 0
        assert not entry.is_running()


def test_the_operators_lines_in_the_env_file_are_kept(tmp_path):
    (tmp_path / "env").write_text("# Mine\nFEEDSITE_FEED_CAP=50\nREDIS_URL=old\n")

    update_env(tmp_path, {"REDIS_URL": "new"})

    assert read_env(tmp_path) == {"FEEDSITE_FEED_CAP": "50", "REDIS_URL": "new"}
    assert (tmp_path / "env").read_text().startswith("# Mine\n")
