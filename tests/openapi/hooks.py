"""Loaded by Schemathesis: makes it request data that exists, and checks the codes of refusals."""

import os
import re
from zlib import crc32

import schemathesis

_EXISTING = {"account": ("asha", "chloe", "dev"), "post": ("ext:42", "ext:43", "ext:44")}
_SPARE = {"account": "spare", "post": "ext:45"}
_NEEDED = re.compile("asha|ben|chloe|dev|ext(:|%3A)4[234]")
# These would leave the later calls nothing to find.
_DESTRUCTIVE = {
    "erase_account",
    "suspend_account",
    "delete_post",
    "take_down_post",
    "block",
    "add_block",
}
_REFERENCES = {
    "except": ["dev"],
    "media_ids": [],
    "reply_to": "ext:42",
    "quote_of": "ext:44",
    "to": ["runners"],
    "mentions": ["asha"],
    "post_id": "ext:44",
    "account_id": "dev",
    "actor": "asha",
}

# Refusals that a schema cannot foresee: they depend on the site's state, on a NUL at any depth of
# `data`, or on the whole grammar of URLs.
_BEYOND_SCHEMA = {
    *("cursor_invalid", "since_invalid", "account_required", "account_unknown", "media_unknown"),
    *("idempotency_key_reused", "self_follow", "self_block", "self_mute", "self_report"),
    *("invalid_text", "invalid_url", "not_a_group", "not_editable", "through_invalid"),
}
# A field that is invalid only given the clock, the stored account or the path.
_IN_CONTEXT = re.compile("be in the future|kind cannot be changed|The path must name the post")


@schemathesis.hook
def before_load_schema(context, raw_schema):
    """The command line names the account to act as. A generated account would always get 401."""
    for operations in raw_schema["paths"].values():
        for operation in operations.values():
            parameters = operation.get("parameters", [])
            parameters[:] = [one for one in parameters if one["name"] != "Feedsite-Account"]


@schemathesis.hook
def before_call(context, case, kwargs):
    """Make half of the valid requests name accounts and posts that exist."""
    destructive = case.operation.definition.raw["operationId"] in _DESTRUCTIVE
    checksum = crc32(repr((case.path_parameters, case.query, case.body)).encode())
    uses_existing = case.meta.generation.mode.is_positive and checksum % 2
    for name in case.path_parameters.keys() & {"id", "post", "target"}:
        kind = "post" if name == "post" or "/posts/{" in case.path else "account"
        if destructive and name != "target" and _NEEDED.fullmatch(str(case.path_parameters[name])):
            case.path_parameters[name] = _SPARE[kind]
        elif uses_existing and not destructive:
            case.path_parameters[name] = _EXISTING[kind][checksum % 3]
    if uses_existing:
        _replace(case.path_parameters, {"case": "1", "group": "runners", "admin": "asha"})
        _replace(case.query, {"since": os.environ["FUZZ_SINCE"], "cursor": ""})
        if isinstance(case.body, dict) and _has_text(case.body):
            _replace(case.body, _REFERENCES)


def _has_text(body):
    return (body.get("content") or body.get("reason") or body.get("actor") or "").strip()


def _replace(values, real):
    for name in values.keys() & real.keys():
        if values[name]:
            values[name] = real[name]


def _problem(response):
    is_problem = response.headers.get("content-type") == ["application/problem+json"]
    return response.json() if is_problem and response.content else None


@schemathesis.check
def code_is_documented(context, response, case):
    if (problem := _problem(response)) and response.status_code != 405:
        documented = case.operation.definition.raw["responses"].get(str(response.status_code), {})
        assert problem["code"] in documented.get("x-codes", ()), "The code is not documented"


@schemathesis.check
def valid_data_is_accepted(context, response, case):
    """Schemathesis's `positive_data_acceptance` judges by status; this can tell codes apart."""
    if case.meta.generation.mode.is_positive and response.status_code in (400, 413, 415, 422):
        problem = _problem(response)
        is_foreseen = problem["code"] in _BEYOND_SCHEMA or _IN_CONTEXT.search(problem["detail"])
        # A link from an empty page gives an empty list, which counts as valid but is never sent.
        unsent = problem["code"] == "missing_parameter" and case.query.get(problem["field"]) == []
        assert is_foreseen or unsent, "Valid data was refused"
