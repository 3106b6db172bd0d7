"""The supervisor's process: supervisord, tied to the life of its owner. Reads a Plan on stdin."""

import io
import os
import shlex
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import psutil
from supervisor import events, supervisord
from supervisor.medusa.asyncore_25 import ExitNow
from supervisor.options import ServerOptions
from supervisor.states import SupervisorStates

from feedsite.local.pidfile import Entry, PidFile, kill_group
from feedsite.local.supervision import Plan, log_file

# supervisord's own pace, a turn each second, would add seconds to every start and stop.
TURN_SECONDS = 0.1

# The programs are one group so that they stop together.
DAEMON_SECTIONS = """
[supervisord]
nodaemon = true
silent = true
logfile = /dev/null
logfile_maxbytes = 0
nocleanup = true
minfds = 256
minprocs = 1

[group:all]
programs = {names}
"""
PROGRAM_SECTION = """
[program:{name}]
command = true
autorestart = true
startretries = 1000000
killasgroup = true
redirect_stderr = true
stdout_logfile_maxbytes = 10MB
stdout_logfile_backups = 2
"""


class OwnedSupervisor(supervisord.Supervisor):  # type: ignore[misc]
    def __init__(self, plan: Plan) -> None:
        super().__init__(options_for(plan))
        self.plan = plan
        self.pidfile = PidFile.read(Path(plan.pidfile))
        self.record("supervisor", os.getpid(), signal.SIGTERM)

    def runforever(self) -> None:
        events.subscribe(events.ProcessStateExitedEvent, self.on_crash)
        events.subscribe(events.ProcessStateBackoffEvent, self.on_crash)
        events.subscribe(events.ProcessLogEvent, lambda event: say(event.data))
        with suppress(ExitNow):
            super().runforever()

    def tick(self, now: float | None = None) -> None:
        super().tick(now)
        for name, process in self.process_groups["all"].processes.items():
            if process.pid:
                self.record(name, process.pid, process.config.stopsignal)
        if os.getppid() != self.plan.owner_pid:
            self.options.mood = SupervisorStates.SHUTDOWN

    def record(self, name: str, pid: int, stop_signal: int) -> None:
        known = self.pidfile.entries.get(name)
        if known is None or known.pid != pid:
            with suppress(psutil.NoSuchProcess):
                started_at = psutil.Process(pid).create_time()
                self.pidfile.entries[name] = Entry(pid, started_at, stop_signal)
                self.save()

    def on_crash(self, event: Any) -> None:
        name = event.process.config.name
        if event.process.pid:
            # Its workers would otherwise go on serving beside those of its replacement.
            kill_group(event.process.pid)
        self.pidfile.crashes[name] = self.pidfile.crashes.get(name, 0) + 1
        self.save()
        if not self.stopping:
            say(f"{name} stopped unexpectedly; starting it again.\n".encode())

    def save(self) -> None:
        # A full disk or a deleted folder must not stop the supervision.
        with suppress(OSError):
            self.pidfile.write(Path(self.plan.pidfile))


def options_for(plan: Plan) -> Any:
    programs = {program.name: program for program in plan.programs}
    sections = DAEMON_SECTIONS.format(names=",".join(programs)) + "".join(
        PROGRAM_SECTION.format(name=name) for name in programs
    )
    options = ServerOptions()
    options.configfile = io.StringIO(sections)
    options.realize(args=[])
    options.first, options.test = True, False  # As supervisord's own main() sets them.
    options.write_pidfile = lambda: None  # The pidfile does its job.
    poll = options.poller.poll
    options.poller.poll = lambda timeout: poll(TURN_SECONDS)
    # Set here because the file format gives "%", ";" and "#" a meaning, and paths may hold them.
    for config in options.process_group_configs[0].process_configs:
        program = programs[config.name]
        config.command = shlex.join(program.command)
        config.directory = program.directory
        config.stopsignal = program.stop_signal
        config.stopwaitsecs = program.stop_seconds
        config.stdout_logfile = str(log_file(Path(plan.logs), program.name))
        config.stdout_events_enabled = program.echo
    return options


def say(text: bytes) -> None:
    # The terminal may have gone with the owner.
    with suppress(OSError):
        os.write(sys.stderr.fileno(), text)


if __name__ == "__main__":
    OwnedSupervisor(msgspec.json.decode(sys.stdin.buffer.read(), type=Plan)).main()
