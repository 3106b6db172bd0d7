"""Validation of an account's fields."""

import re
from typing import Annotated, Literal

from msgspec import UNSET, Raw, Struct, UnsetType, field

from core.errors import Invalid
from core.validation import (
    MAX_URL_LENGTH,
    SPACES,
    Data,
    check_data,
    check_text,
    check_url,
    described,
)

MAX_HANDLE_LENGTH = 128
MAX_NAME_LENGTH = 200

# A handle must fit in a path segment, a percent-encoded header and a comma-separated list.
_FORBIDDEN = rf"{SPACES}/,%\x00-\x1f\x7f-\x9f"
_HANDLE = re.compile(rf"(?!\.\.?\Z)[^{_FORBIDDEN}\ud800-\udfff]{{1,{MAX_HANDLE_LENGTH}}}")
HANDLE_SCHEMA = {
    "type": "string",
    "pattern": f"^[^{_FORBIDDEN}]+$",
    "maxLength": MAX_HANDLE_LENGTH,
    "not": {"enum": [".", ".."]},
}

_Name = Annotated[str, described("The name to show.", maxLength=MAX_NAME_LENGTH)]
_Private = Annotated[bool, described("Only accepted followers see its posts.")]
KindName = Literal["person", "group"]
PostingName = Literal["members", "anyone", "admins"]
_Kind = Annotated[KindName, described("Others post to a group. It cannot be changed later.")]
_Posting = Annotated[PostingName, described("Who may post to a group, besides its admins.")]
_Discoverable = Annotated[bool, described("If false, only its followers find it or its posts.")]
_AVATAR = described(
    "An http or https URL. Null or empty removes it.",
    maxLength=MAX_URL_LENGTH,
    pattern="^$|^[Hh][Tt][Tt][Pp][Ss]?://[^/?#]",
)


def is_handle(text: str) -> bool:
    return _HANDLE.fullmatch(text) is not None


def check_handle(text: str, *, field: str) -> str:
    if not is_handle(text):
        detail = (
            f"`{field}` must be 1 to {MAX_HANDLE_LENGTH} characters, with no space, slash, comma, "
            "percent sign or control character."
        )
        raise Invalid("invalid_account_id", detail, field=field)
    return text


class ProfileChanges(Struct, forbid_unknown_fields=True):
    """An omitted field is unchanged."""

    name: _Name | UnsetType = UNSET
    avatar_url: Annotated[str, _AVATAR] | UnsetType | None = UNSET
    private: _Private | UnsetType = UNSET
    data: Data = field(default_factory=Raw)
    kind: _Kind | UnsetType = UNSET
    posting: _Posting | UnsetType = UNSET
    discoverable: _Discoverable | UnsetType = UNSET

    def checked(self) -> dict[str, object]:
        """Return the given fields as the account stores them."""
        fields: dict[str, object] = {}
        if self.name is not UNSET:
            fields["name"] = check_text(self.name, field="name", max_length=MAX_NAME_LENGTH)
        if self.avatar_url is not UNSET:
            url = self.avatar_url
            fields["avatar_url"] = check_url(url, field="avatar_url") if url else None
        for name in ("private", "kind", "posting", "discoverable"):
            if (value := getattr(self, name)) is not UNSET:
                fields[name] = value
        if self.data:
            fields["data"] = check_data(bytes(self.data))
        return fields
