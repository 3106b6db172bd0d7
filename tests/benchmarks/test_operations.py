"""How the `calls` benchmark knows that it covers the API. test_suite.py runs it on the real one."""

import pytest

from benchmarks.checks import WrongAnswer
from benchmarks.operations import Operations
from benchmarks.stopwatch import Call


@pytest.fixture
def operations():
    parameters = [
        {"name": "ids", "schema": {"type": "array"}},
        {"name": "limit", "schema": {"type": "integer"}},
    ]
    methods = {
        "get": {"operationId": "get_post", "parameters": parameters},
        "patch": {"operationId": "edit_post"},
    }
    return Operations({"paths": {"/posts/{id}": methods}})


def test_a_call_becomes_the_arguments_of_a_clients_method(operations):
    reading = operations.find(Call("GET", "/posts/ext%3Aa?ids=1,2&limit=3"))
    editing = operations.find(Call("PATCH", "/posts/1", body={"content": "Hello"}))

    assert reading == ("get_post", ["ext:a"], {"ids": ["1", "2"], "limit": 3})
    assert editing == ("edit_post", ["1"], {"content": "Hello"})


def test_an_operation_with_no_case_fails_the_run(operations):
    assert operations.note(Call("GET", "/posts/1"))
    assert not operations.note(Call("PATCH", "/posts/1/likes"))

    with pytest.raises(WrongAnswer, match=r"No case times edit_post\.$"):
        operations.expect_all_noted()
