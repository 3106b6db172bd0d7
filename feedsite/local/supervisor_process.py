"""The supervisor's process. It reads a Plan from stdin, and stops when its parent process dies."""

import logging
import os
import signal
import sys
import threading
import time
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path
from subprocess import DEVNULL, PIPE, STDOUT, Popen, TimeoutExpired
from typing import IO

import msgspec

from feedsite.local import pidfile
from feedsite.local.supervision import Plan, Program, log_file

LOG_BYTES = 10 * 2**20
POLL_SECONDS = 0.05

stopping = threading.Event()


def main(plan: Plan) -> None:
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    logging.basicConfig(format="%(message)s", level=logging.INFO)
    logging.raiseExceptions = False  # Otherwise a full disk prints a traceback for every line.
    path = Path(plan.pidfile)
    pidfile.record_start(path, "supervisor", os.getpid(), signal.SIGTERM)
    for program in plan.programs:
        threading.Thread(target=keep_running, args=(program, path)).start()
    while not signals and os.getppid() == plan.parent_pid:
        time.sleep(POLL_SECONDS)
    stopping.set()


def keep_running(program: Program, path: Path) -> None:
    log, file = logging.getLogger(program.name), log_file(path, program.name)
    log.addHandler(RotatingFileHandler(file, maxBytes=LOG_BYTES, backupCount=2, delay=True))
    log.propagate = program.echo
    delay = 0
    while not stopping.wait(delay):
        started = time.monotonic()
        try:
            run_once(program, path, log)
        except OSError as error:
            log.error(error)
        if not stopping.is_set():
            pidfile.record_crash(path, program.name)
            logging.error("%s stopped unexpectedly; starting it again.", program.name)
        # A program that fails as soon as it starts is tried less and less often.
        delay = delay + 1 if time.monotonic() - started < 1 else 0


def run_once(program: Program, path: Path, log: logging.Logger) -> None:
    """Run the program until it exits or the supervisor stops."""
    command, folder = program.command, program.directory
    process = Popen(command, cwd=folder, stdin=DEVNULL, stdout=PIPE, stderr=STDOUT, process_group=0)
    pidfile.record_start(path, program.name, process.pid, program.stop_signal)
    copier = threading.Thread(target=copy_lines, args=(process.stdout, log), daemon=True)
    copier.start()
    while process.poll() is None and not stopping.is_set():
        stopping.wait(POLL_SECONDS)
    process.send_signal(program.stop_signal)
    with suppress(TimeoutExpired):
        process.wait(program.stop_seconds)
    # Otherwise its child processes would keep running beside those of its replacement.
    pidfile.kill_group(process.pid)
    process.wait()
    copier.join(1)  # A child that left the process group can keep the pipe open.


def copy_lines(output: IO[bytes], log: logging.Logger) -> None:
    with output:
        for line in output:
            log.info(line.decode(errors="replace").removesuffix("\n"))


if __name__ == "__main__":
    main(msgspec.json.decode(sys.stdin.buffer.read(), type=Plan))
