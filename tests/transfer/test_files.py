import gzip

import pytest
from django.core.management import CommandError, call_command

from accounts.models import Account
from feedsite.transfer.source import MAX_LINE_LENGTH
from social.models import Follow

pytestmark = pytest.mark.django_db

CLEAN = 'id,name\n007,"Zoë\n""Z"""\nbram,\n'


@pytest.mark.parametrize(
    "content",
    [
        pytest.param(CLEAN, id="clean"),
        pytest.param(gzip.compress(CLEAN.encode()), id="gzip"),
        pytest.param('\ufeffid,name\r\n007,"Zoë\n""Z"""\r\nbram,', id="BOM and CRLF"),
        pytest.param(CLEAN.replace(",", ", "), id="spaces after commas"),
        pytest.param("sep=;\n" + CLEAN.replace(",", ";"), id="semicolons"),
        pytest.param('id\tname\n007\t"Zoë\n""Z"""\nbram\t\\N\n', id="tabs"),
        pytest.param(',Name, ID ,Age\n0,"Zoë\n""Z""",007,3\n1,,bram,4\n', id="other header"),
        pytest.param("Accounts by id, 2024\n\n" + CLEAN + ",\n\n", id="title and blank rows"),
        pytest.param('{"ID":"007","name":"Zoë\\n\\"Z\\""}\n\n{"id":"bram","name":null}', id="JSON"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(run_import, content):
    assert run_import("accounts", content).error is None
    assert dict(Account.objects.values_list("handle", "name")) == {"007": 'Zoë\n"Z"', "bram": ""}


@pytest.mark.parametrize(
    "content",
    [
        "1 2\n3  1\n",
        "# Directed graph\r\n# follower\tfollowee\r\n1\t2\r\n\r\n# more edges\r\n3\t1",
        '"1","2"\n3, 1\n',
        "sep=,\n1,2,\n,,\n3,1,\n",
        "follower followee\n1 2\n3 1\n",
        "followee,follower\n2,1\n1,3\n",
        '{"follower": 1, "followee": 2}\n{"follower": "3", "followee": "1"}\n',
    ],
)
def test_a_graph_reads_the_same_with_or_without_a_header(run_import, content):
    assert run_import("follows", content).error is None
    edges = Follow.objects.values_list("follower__handle", "followee__handle")
    assert set(edges) == {("1", "2"), ("3", "1")}


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("follows", "user_id,follower_id\n1,2\n", "Not found: followee."),
        ("follows", "1 2 0.5\n2 3 0.5\n", "needs a header"),
        ("posts", "id,author,text,created_at\n", "Not found: content."),
        ("accounts", "", "empty"),
        ("accounts", '[{"id": "a"}]', "JSON array"),
        ("accounts", "id,name,Name\n", "`name` twice"),
        ("accounts", "id,name\na,Zoë\n".encode("cp1252"), "Line 2 is not UTF-8"),
        ("accounts", CLEAN.encode("utf-16"), "Line 1 is not UTF-8"),
        ("accounts", gzip.compress(CLEAN.encode())[:-12], "cannot be read from line"),
    ],
)
def test_a_file_that_cannot_be_read_says_why(run_import, kind, content, cause):
    assert cause in run_import(kind, content).error
    assert not Account.objects.exists()


@pytest.mark.parametrize("piece", ["x", "x" * 99 + "\n"], ids=["line", "cell"])
def test_something_oversized_stops_the_import_and_keeps_the_rows_before(run_import, piece):
    rows = "".join(f"a{n},\n" for n in range(100))
    huge = piece * (2 * MAX_LINE_LENGTH // len(piece))

    result = run_import("accounts", f'id,name\n{rows}b,"{huge}"\nc,\n')

    assert "ine 102 has over 1,000,000 characters" in result.error
    assert Account.objects.count() == 100


def test_refusals_give_the_line_on_which_the_row_starts(run_import):
    result = run_import("accounts", 'Title\nid,name\na,"Two\nlines"\nb,Lee, Jo\nc,"x"y\nd,\n')

    assert result.refusals == [
        "line 5: There are 3 cells for 2 columns. Is a value unquoted?",
        "line 6: The quotes from here to line 6 do not pair up.",
    ]
    assert result.summary == "2 added, 0 already present, 0 skipped, 2 refused"


@pytest.mark.parametrize("line", ["```", "```csv", "---+---", "|---|", "(3 rows)", "\\."])
@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("accounts", "id,name,private\n-1,Asha\n{}\n_\n"),
        ("accounts", "id\n-1\n{}\n_\n"),
        ("follows", "-1 _\n_ -1\n{}\n"),
    ],
)
def test_a_line_that_is_no_row_is_refused_and_short_rows_are_kept(run_import, kind, rows, line):
    result = run_import(kind, rows.format(line))

    [refusal] = result.refusals
    assert refusal.startswith("line 3: ")
    assert refusal.endswith("is a fence, a rule or a footer, not a row.")
    assert set(Account.objects.values_list("handle", flat=True)) == {"-1", "_"}


@pytest.mark.parametrize(
    ("kind", "rows"),
    [
        ("accounts", "id,name,private\nsum\nb,Bo,t\nTotal\n"),
        ("accounts", "id,name,private\nb\nsum,Su,\nTOTAL:,2,\n\n"),
        ("follows", "follower,followee\nb,sum\nsum,b\nTotal,2\n"),
        ("follows", "# Edges\nb sum\nsum b\nCount: 2\n"),
    ],
)
def test_a_final_total_is_refused_and_an_id_like_it_is_kept(run_import, kind, rows):
    [refusal] = run_import(kind, rows).refusals

    assert refusal.startswith("line 4: This last row reads like a total.")
    assert set(Account.objects.values_list("handle", flat=True)) == {"sum", "b"}


def test_a_lone_id_like_a_total_is_refused_with_advice(run_import):
    [refusal] = run_import("accounts", "id\nend\n").refusals

    assert "JSON Lines" in refusal
    assert not run_import("accounts", '{"id": "end"}\n').refusals
    assert Account.objects.get().handle == "end"


def test_a_broken_json_line_is_refused_alone(run_import):
    deep = '{"id": "c", "data": ' + "[" * 100_000

    result = run_import("accounts", f'{{"id": "a"}}\n{{"id": \n[1]\n{deep}\n{{"id": "b"}}')

    assert [refusal[:6] for refusal in result.refusals] == ["line 2", "line 3", "line 4"]
    assert Account.objects.count() == 2


def test_json_lines_are_read_after_a_first_line_that_is_not_json(run_import):
    [refusal] = run_import("accounts", '// Exported today\n{"id": "a"}\n').refusals

    assert refusal.startswith("line 1: Each line must be one JSON object")
    assert Account.objects.get().handle == "a"


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(CommandError, match=r"absent\.csv: No such file"):
        call_command("import", "accounts", str(tmp_path / "absent.csv"))
