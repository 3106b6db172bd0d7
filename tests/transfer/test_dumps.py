"""A database's dump is either imported correctly or refused as a whole."""

import os
import re
import shlex
import subprocess

import pytest

from accounts.models import Account
from feedsite.transfer import importer
from posts.models import Post

pytestmark = pytest.mark.django_db

AWKWARD = {
    "quotes": ['"Opens', "Middle", 'closes"'],
    "quoted": ["Plain", '"Whole"'],
    "line break": ["Plain", "Two\nlines"],
    "backslash": ["Plain", "C:\\temp"],
}


def tool(*command):
    return subprocess.run(
        [*command, "--dbname", os.environ["DATABASE_URL"]], check=True, capture_output=True
    ).stdout


def psql(*arguments):
    return tool("psql", "--no-psqlrc", *arguments)


def query(names):
    rows = ", ".join(f"('a{n}', E{name!r})" for n, name in enumerate(names))
    return f"SELECT * FROM (VALUES {rows}) people(id, name)"


def names():
    return list(Account.objects.order_by("handle").values_list("name", flat=True))


def assert_refused_whole(result):
    assert "WITH (FORMAT csv, HEADER)" in result.error
    assert "JSON_OBJECT" in result.error
    assert not Account.objects.exists()


@pytest.fixture(autouse=True)
def small_batches(monkeypatch):
    monkeypatch.setattr(importer, "MAX_ROWS", 100)


@pytest.mark.parametrize("awkward", AWKWARD.values(), ids=AWKWARD)
def test_psqls_text_format_is_refused_with_a_command_that_works(run_import, tmp_path, awkward):
    people = ["Plain"] * 150 + awkward

    result = run_import("accounts", psql("-c", f"COPY ({query(people)}) TO STDOUT (HEADER)"))

    assert_refused_whole(result)
    advice = shlex.split(re.search("psql (-c .*)", result.error)[1])[1]
    psql("-c", advice.replace("FILE", str(tmp_path / "good")).replace("SELECT ...", query(people)))
    assert run_import("accounts", (tmp_path / "good").read_bytes()).error is None
    assert sorted(names()) == sorted(people)


@pytest.mark.parametrize(
    "flags", [[], ["--no-align"], ["--expanded"], ["--tuples-only"], ["--pset", "border=2"]]
)
def test_psqls_output_for_a_terminal_is_refused(run_import, flags):
    assert_refused_whole(run_import("accounts", psql(*flags, "-c", query(["Plain"] * 150))))


@pytest.mark.parametrize("kind", ["accounts", "follows"])
@pytest.mark.parametrize("flags", [[], ["--data-only"], ["--column-inserts"]])
def test_pg_dumps_output_is_refused(run_import, kind, flags):
    result = run_import(kind, tool("pg_dump", "--table", "django_migrations", *flags))

    assert "SQL dump" in result.error
    assert_refused_whole(result)


def test_a_text_dump_that_is_not_ambiguous_is_imported(run_import):
    people = ['Says "hi"', "Plain"]

    run_import("accounts", psql("-c", f"COPY ({query(people)}) TO STDOUT (HEADER)"))
    result = run_import("follows", psql("-c", "COPY (VALUES ('a0', 'a1')) TO STDOUT"))

    assert (names(), result.error) == (people, None)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("accounts", "id\tname\na\tPlain\nb\tNULL\n"),
        ("accounts", "id\tname\na\tPlain\nb\tTwo\r\\nlines\n"),
        ("accounts", "a\tTwo\\\nlines\nb\t\\N\n"),
        ("follows", "a\tb\nCORP\\\\c\tb\n"),
        ("accounts", "+----+------+\n| id | name |\n+----+------+\n| a  | A    |\n"),
        ("accounts", "*** 1. row ***\n  id: a\n"),
        ("follows", "-- MySQL dump 10.13\n--\nINSERT INTO `f` VALUES (1,2);\n"),
        ("follows", "INSERT INTO `f` VALUES (1,2);\n"),
        ("accounts", 'id\tname\na\t"Opens\nb\t¯\\_(ツ)_/¯\nc\tcloses"\nd\n'),
    ],
)
def test_mysqls_output_and_unquoted_tsv_are_refused(run_import, kind, content):
    assert_refused_whole(run_import(kind, content))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ('id\tname\na\t"Says ""hi"""\nb\tC:\\temp\n', ['Says "hi"', "C:\\temp"]),
        ('id\tname\r\na\t"Lee, Jo"\r\n', ["Lee, Jo"]),
        ("id\tname\na\tC:\\temp\nb\tC:\\Users\n", ["C:\\temp", "C:\\Users"]),
        ('"id"\t"name"\n"a"\t"C:\\temp"\n', ["C:\\temp"]),
        ("id\tname\tavatar_url\tbio\na\tA\tNULL\tTwo\\nlines\n", ["A"]),
        ("id,name\na,NULL\nb,C:\\temp\n", ["NULL", "C:\\temp"]),
    ],
)
def test_csv_and_tsv_are_not_mistaken_for_dumps(run_import, content, expected):
    assert run_import("accounts", content).error is None
    assert names() == expected


@pytest.mark.parametrize("flags", [["-F,"], ["-F,", "-Pfooter=off"], ["-F\t", "-Pfooter=off"]])
@pytest.mark.parametrize(
    "text", ["one\ntwo", "Hi,\nall", "Hi, all\n\nbye", "\nHi", "Hi\n", "a\nb, c, d, e"]
)
@pytest.mark.parametrize(
    "order",
    ["id, author, created_at, content, audience", "id, author, content, audience, created_at"],
)
def test_a_dump_with_a_split_post_is_refused_whole(run_import, flags, text, order):
    run_import("accounts", "id\nann\n")
    rows = f"""
        SELECT {order} FROM (VALUES (1, 'Plain'), (2, E{text!r})) p(id, content),
        (VALUES ('ann', '2024-01-01', 'followers')) same(author, created_at, audience)
    """

    assert "FORMAT csv" in run_import("posts", psql("-A", *flags, "-c", rows)).error
    assert not Post.objects.exists()


@pytest.mark.parametrize("name", ["Two\nlines", "On\nthree\nlines"])
def test_a_dump_with_a_split_account_is_refused_whole(run_import, name):
    rows = f"SELECT *, true AS private FROM ({query([name])}) people"

    assert_refused_whole(run_import("accounts", psql("-AF,", "-Pfooter=off", "-c", rows)))


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("accounts", "id,name,private\nb,Bo\nc,Cy\nd,Di,t\nbad id,,\n"),
        ("accounts", '"id",name,private\nb,Bo\nbad id\nc,t\nd\n'),
        ("posts", "id,author,created_at,content,audience\n" + "1,a,2024-01-01,Hi\n" * 4),
        ("posts", "id,author,content,created_at\n1,a,Hi,2024-01-01\n2,a\n"),
    ],
)
def test_short_rows_that_are_not_split_are_read(run_import, kind, content):
    run_import("accounts", "id\na\n")

    assert not run_import(kind, content).summary.startswith("0 added")


@pytest.mark.parametrize("awkward", AWKWARD.values(), ids=AWKWARD)
def test_json_with_doubled_backslashes_is_refused_whole(run_import, awkward):
    rows = f"SELECT row_to_json(v) FROM ({query(awkward)}) v"

    result = run_import("accounts", psql("-c", f"COPY ({rows}) TO STDOUT"))

    assert_refused_whole(result)
    assert "psql -At" in result.error
    assert run_import("accounts", b"#\n" + psql("-At", "-c", rows)).error is None
    assert names() == awkward


@pytest.mark.parametrize("people", [["C:\\Users"], ["C:\\temp", "Two\nlines"]])
def test_json_that_no_dump_would_write_is_read(run_import, people):
    run_import("accounts", psql("-At", "-c", f"SELECT row_to_json(v) FROM ({query(people)}) v"))

    assert names() == people
