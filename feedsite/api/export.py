"""The shape of an account's export, which `transfer.personal_data` streams a record at a time."""

from datetime import datetime
from typing import Literal

from msgspec import Struct, field

from core.validation import Data
from posts.items import Attachment
from social.profiles import Profile


class Dated(Struct):
    created_at: datetime


class ExportedPost(Dated):
    id: str
    content: str
    media: list[Attachment]
    audience: Literal["public", "followers"]
    reply_to: str | None
    repost_of: str | None
    data: Data
    external_id: str | None
    taken_down_at: datetime | None
    excluded: list[str] = field(name="except")


class ExportedReaction(Dated):
    post_id: str


class ExportedTie(Dated):
    """`id` is the other account's."""

    id: str


class ExportedMute(ExportedTie):
    until: datetime | None


class ExportedReport(Dated):
    post_id: str | None
    account_id: str
    reason: str


class PersonalData(Struct):
    """Each list is oldest first."""

    account: Profile
    posts: list[ExportedPost]
    replies: list[ExportedPost]
    likes: list[ExportedReaction]
    saves: list[ExportedReaction]
    hidden: list[ExportedReaction]
    following: list[ExportedTie]
    followers: list[ExportedTie]
    requests_sent: list[ExportedTie]
    requests_received: list[ExportedTie]
    blocks: list[ExportedTie]
    mutes: list[ExportedMute]
    reports: list[ExportedReport]
