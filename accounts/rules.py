"""What an account's fields may hold."""

import re

from core.errors import Invalid

MAX_HANDLE_LENGTH = 128
MAX_NAME_LENGTH = 200

# A handle must fit in a path segment, a header and a comma-separated list.
_HANDLE = re.compile(rf"(?!\.\.?\Z)[^\s/,\x00-\x1f\x7f-\x9f\ud800-\udfff]{{1,{MAX_HANDLE_LENGTH}}}")


def is_handle(text: str) -> bool:
    return _HANDLE.fullmatch(text) is not None


def check_handle(text: str, *, field: str) -> str:
    if not is_handle(text):
        detail = (
            f"`{field}` must be 1 to {MAX_HANDLE_LENGTH} characters, with no space, slash, comma "
            "or control character."
        )
        raise Invalid("invalid_account_id", detail, field=field)
    return text
