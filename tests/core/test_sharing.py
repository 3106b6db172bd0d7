"""Shared statements, in a process with greenlets like a web process's."""

import json
import subprocess
import sys

import pytest

from core.db.sharing import MAX_CALLS

pytestmark = pytest.mark.slow

PROGRAM = """
from gevent import monkey
monkey.patch_all()
import json, sys
import django, gevent
django.setup()
from django.db import DataError
from core.db import pool
from core.db.sharing import SharedStatement

statement = SharedStatement(
    "SELECT 720 / $by, $text, statement_timestamp()::text, pg_sleep($seconds)::text",
    by="int", text="text", seconds="float8",
)

def call(by, *, after=0, seconds=0, is_quick=True):
    if after:
        gevent.sleep(after)
    with pool.Lease(pool.READS):
        values = {"by": by, "text": f"'{by}\\"$by", "seconds": seconds}
        try:
            return statement.rows(values, is_quick=is_quick)[0][:3]
        except DataError:
            return None

import core.db.sharing
core.db.sharing.MAX_WAIT_SECONDS = 60  # A busy machine must not end a batch early.
calls = [gevent.spawn(call, **given) for given in json.loads(sys.argv[1])]
print(json.dumps([one.get() for one in calls]))
"""


def run(*calls):
    command = [sys.executable, "-c", PROGRAM, json.dumps(calls)]
    return json.loads(subprocess.check_output(command, timeout=50))


def statements(answers):
    return len({sent_at for _, _, sent_at in answers})


def test_concurrent_calls_share_statements_and_each_gets_its_own_rows():
    numbers = range(1, 2 * MAX_CALLS + 2)

    answers = run(*({"by": by} for by in numbers))

    assert [answer[:2] for answer in answers] == [[720 // by, f"'{by}\"$by"] for by in numbers]
    assert statements(answers) == 3


def test_a_call_never_joins_a_statement_that_has_been_sent():
    assert statements(run({"by": 1, "seconds": 1}, {"by": 2, "after": 0.5})) == 2


def test_a_slow_call_runs_alone():
    assert statements(run({"by": 1}, {"by": 2, "is_quick": False}, {"by": 3})) == 2


def test_only_the_call_that_causes_an_error_gets_it():
    answers = run({"by": 1}, {"by": 0}, {"by": 2})

    assert [answer and answer[0] for answer in answers] == [720, None, 360]
