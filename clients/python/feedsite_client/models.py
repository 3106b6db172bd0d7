# Generated from the OpenAPI document by `make clients`. Do not edit.
"""What the calls return."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING, Any, Literal

from msgspec import Struct, field

from feedsite_client.pages import EndlessPage, Page

if TYPE_CHECKING:
    Reason = Literal["follows_you", "friends_of_friends", "popular", "similar"]
    Verb = Literal[
        "block",
        "close_case",
        "delete_post",
        "dismiss",
        "remove_from_group",
        "restore_account",
        "restore_post",
        "restore_tag",
        "strike_tag",
        "suspend",
        "take_down",
        "unblock",
    ]
    WebhookState = Literal["active", "expired", "failing", "paused"]
    EventType = Literal[
        "account.erased",
        "admin.added",
        "admin.removed",
        "block.created",
        "block.deleted",
        "follow.created",
        "follow.deleted",
        "follower.removed",
        "like.created",
        "like.deleted",
        "mention.created",
        "moderation.block",
        "moderation.close_case",
        "moderation.delete_post",
        "moderation.dismiss",
        "moderation.remove_from_group",
        "moderation.restore_account",
        "moderation.restore_post",
        "moderation.suspend",
        "moderation.take_down",
        "moderation.unblock",
        "post.created",
        "post.deleted",
        "post.removed",
        "post.updated",
        "quote.created",
        "reply.created",
        "reply.deleted",
        "report.created",
        "repost.created",
        "repost.deleted",
        "request.accepted",
        "request.created",
        "request.deleted",
        "request.rejected",
    ]
    Audience = Literal["followers", "public"]
    Kind = Literal["group", "person"]
    Posting = Literal["admins", "anyone", "members"]
    Method = Literal["PUT"]
    ForYouItemReason = Literal["following", "popular", "similar"]
    Include = Literal["author_data"]
    Scope = Literal["engage", "publish", "read"]
    Order = Literal["latest", "ranked"]
    ContentType = Literal[
        "image/avif",
        "image/gif",
        "image/heic",
        "image/heif",
        "image/jpeg",
        "image/png",
        "image/webp",
        "video/mp4",
        "video/quicktime",
        "video/webm",
    ]
else:  # A later server may send a value that is not listed here.
    Reason = str
    Verb = str
    WebhookState = str
    EventType = str
    Audience = str
    Kind = str
    Posting = str
    Method = str
    ForYouItemReason = str
    Include = str
    Scope = str
    Order = str
    ContentType = str


class Aggregate(Struct, kw_only=True):
    """The posts of a home feed that have one `aggregate_key` and one UTC day."""

    count: int
    """The count stops at 100."""
    accounts: list[Author]
    """The first three authors."""


class Attachment(Struct, kw_only=True):
    """A picture or a video. An imported one may lack its type and size."""

    id: str
    """Put it in the `media_ids` of an edit to keep this file."""
    url: str
    content_type: str | None
    width: int | None
    height: int | None
    alt: str
    preview_url: str | None
    """A still WebP of feed size. Null if imported."""
    placeholder: str | None
    """A BlurHash. Null if there is no preview."""


class Author(Struct, kw_only=True):
    """It has `data` only with `include=author_data`."""

    id: str
    name: str
    avatar_url: str | None
    data: dict[str, Any] | None = None
    """The app's own JSON, of at most 16,384 bytes. It comes back byte for byte."""


class CaseItem(Struct, kw_only=True):
    """The open reports on an account, or on one of its posts. `reports` has the latest ones.
    `versions` has the post's first version, those that `reports` name, and its latest ten,
    oldest first. It is empty for an account and for a deleted post.
    """

    id: str
    account_id: str
    post_id: str | None
    reporter_count: int
    opened_at: datetime
    reports: list[ReportItem]
    versions: list[PostVersionItem]


class Event(Struct, kw_only=True):
    id: str
    type: EventType
    """What happened."""
    time: datetime
    actor_id: str | None
    account_id: str | None
    post_id: str | None
    parent_id: str | None
    recipients: list[str]


class Explanation(Struct, kw_only=True):
    """Why a post has its position: its tier, its score, its impressions, then diversity."""

    id: str
    tier: str
    score: float
    impressions: int
    features: dict[str, float]


class ExportedEdge(Struct, kw_only=True):
    """`id` is the id of the other account."""

    created_at: datetime
    id: str


class ExportedMute(Struct, kw_only=True):
    created_at: datetime
    id: str
    until: datetime | None


class ExportedPost(Struct, kw_only=True):
    created_at: datetime
    id: str
    content: str
    media: list[Attachment]
    audience: Audience
    reply_to: str | None
    repost_of: str | None
    data: dict[str, Any]
    """The app's own JSON, of at most 16,384 bytes. It comes back byte for byte."""
    type: str
    to: list[str]
    mentions: list[str]
    tags: list[str]
    aggregate_key: str | None
    external_id: str | None
    edited_at: datetime | None
    in_reply_to: str | None
    quote_id: str | None
    taken_down_at: datetime | None
    except_: list[str] = field(name="except")


class ExportedReaction(Struct, kw_only=True):
    created_at: datetime
    post_id: str


class ExportedReport(Struct, kw_only=True):
    created_at: datetime
    post_id: str | None
    account_id: str
    reason: str


class Health(Struct, kw_only=True):
    status: str


class InboxItem(Struct, kw_only=True):
    id: str
    type: str
    """One of like, repost, quote, reply, mention, follow, request, request_accepted, or the
    app's own.
    """
    count: int
    accounts: list[Author]
    """The latest three."""
    post: Item | None
    group: Author | None
    """For a request that the viewer gets as an admin."""
    data: dict[str, Any]
    """The app's own JSON, of at most 16,384 bytes. It comes back byte for byte."""
    time: datetime
    read: bool


class IssuedToken(Struct, kw_only=True):
    token: str
    expires_at: datetime


class Item(Struct, kw_only=True):
    """A post as a viewer sees it. A repost holds the whole original in `repost_of`.  `quote` is
    null if the viewer may not see the quoted post or mutes its author, and inside another
    quote.
    """

    id: str
    content: str
    created_at: datetime
    """In UTC."""
    author: Author
    media: list[Attachment]
    audience: Audience
    reply_to: str | None
    """The id of the first post of its thread."""
    repost_of: Item | None
    data: dict[str, Any]
    """The app's own JSON, of at most 16,384 bytes. It comes back byte for byte."""
    counts: PostCounts
    viewer: ViewerState
    type: str
    to: list[str]
    """The timelines that it is on. A reply is on none."""
    mentions: list[str]
    tags: list[str]
    aggregate_key: str | None
    external_id: str | None
    edited_at: datetime | None
    """In UTC."""
    in_reply_to: str | None
    """The id of the post that it answers directly."""
    quote_id: str | None
    quote: Item | None
    aggregate: Aggregate | None
    except_: list[str] | None = field(default=None, name="except")
    """Shown only to the author."""


class LogItem(Struct, kw_only=True):
    """`moderator` is null for the server key, and an account's id is null once it is erased."""

    id: str
    at: datetime
    moderator: str | None
    action: Verb
    account_id: str | None
    post_id: str | None
    target_id: str | None
    tag: str | None
    until: datetime | None
    reason: str


class NewCount(Struct, kw_only=True):
    count: int


class NotificationSent(Struct, kw_only=True):
    id: str
    """The item that it started or joined."""


class PersonalData(Struct, kw_only=True):
    """Each list is oldest first, except `notifications`."""

    account: Profile
    following: list[ExportedEdge]
    followers: list[ExportedEdge]
    requests_sent: list[ExportedEdge]
    requests_received: list[ExportedEdge]
    blocks: list[ExportedEdge]
    mutes: list[ExportedMute]
    admin_of: list[ExportedEdge]
    admins: list[ExportedEdge]
    posts: list[ExportedPost]
    replies: list[ExportedPost]
    likes: list[ExportedReaction]
    saves: list[ExportedReaction]
    hidden: list[ExportedReaction]
    reports: list[ExportedReport]
    notifications: list[InboxItem]
    dismissed_suggestions: list[ExportedEdge]


class PostCounts(Struct, kw_only=True):
    """Exact, and the same for every viewer. A repost shows the counts of its original."""

    likes: int
    replies: int
    reposts: int
    quotes: int


class PostVersionItem(Struct, kw_only=True):
    """A reported post between two edits. Version 1 is the post as it was at its first report."""

    number: int
    replaced_at: datetime | None
    """Null for the current version."""
    content: str
    data: dict[str, Any]
    """The app's own JSON, of at most 16,384 bytes. It comes back byte for byte."""
    tags: list[str]
    mentions: list[str]
    media: list[Attachment]


class Profile(Struct, kw_only=True):
    """An account as a viewer sees it. `data` is as public as the name."""

    id: str
    name: str
    avatar_url: str | None
    private: bool
    kind: Kind
    posting: Posting
    discoverable: bool
    data: dict[str, Any]
    """The app's own JSON, of at most 16,384 bytes. It comes back byte for byte."""
    counts: ProfileCounts
    viewer: Relationship


class ProfileCounts(Struct, kw_only=True):
    followers: int
    following: int
    posts: int


class Published(Struct, kw_only=True):
    post_id: str


class Relationship(Struct, kw_only=True):
    """The edges between the viewer and the account. All are false for the server key alone."""

    following: bool
    requested: bool
    followed_by: bool
    blocking: bool
    muting: bool
    muting_until: datetime | None
    """Null unless a mute has an end time."""
    admin: bool


class ReportCreated(Struct, kw_only=True):
    report_id: str


class ReportItem(Struct, kw_only=True):
    reporter_id: str
    reason: str
    created_at: datetime
    version: int | None
    """The `number` of the version that was reported."""


class TagItem(Struct, kw_only=True):
    tag: str


class TrendingTagItem(Struct, kw_only=True):
    tag: str
    accounts: int
    """How many have used it in the last 24 hours."""


class UnreadCount(Struct, kw_only=True):
    count: int
    """At most 100."""


class UploadCreated(Struct, kw_only=True):
    media_id: str
    upload: UploadTarget
    expires_at: datetime


class UploadTarget(Struct, kw_only=True):
    """The request to make, with the file as its body and no other credential."""

    method: Method
    url: str
    headers: dict[str, str]


class ViewerState(Struct, kw_only=True):
    liked: bool
    saved: bool
    reposted: bool


class WebhookStatus(Struct, kw_only=True):
    name: str
    url: str
    types: list[str] | None
    """Null for every type."""
    state: WebhookState
    lag_seconds: float
    """The age of the oldest event that is waiting."""
    failures: int
    """Attempts that have failed since the last success."""
    last_error: str | None
    last_error_at: datetime | None
    last_success_at: datetime | None
    next_attempt_at: datetime | None
    """Null unless it is failing."""


class ForYouItem(Item, kw_only=True):
    """A post, and why it is in For You."""

    reason: ForYouItemReason


class SavedWebhook(WebhookStatus, kw_only=True):
    secret: str
    """Checks the signature of each request."""


class Suggestion(Profile, kw_only=True):
    """A profile, and why it is suggested. The reason names no other account."""

    reason: Reason


class CasePage(Page[CaseItem], kw_only=True):
    pass


class EventPage(EndlessPage[Event], kw_only=True):
    """`next` is never null: an empty page means that nothing more has happened yet."""


class FeedPage(Page[Item], kw_only=True):
    since: str
    """Send it as `since` to get what arrives after this page."""
    ranked: bool
    """False if the page is newest first."""
    explanations: list[Explanation] | None = None
    """Only with `explain`."""


class ForYouPage(Page[ForYouItem], kw_only=True):
    ranked: bool
    """False if the page was ordered without a scorer."""


class InboxPage(Page[InboxItem], kw_only=True):
    through: str
    """Marks as read what had arrived by the first page."""


class LogPage(Page[LogItem], kw_only=True):
    pass


class PostPage(Page[Item], kw_only=True):
    pass


class ProfilePage(Page[Profile], kw_only=True):
    pass


class StruckTagPage(Page[TagItem], kw_only=True):
    pass


class SuggestionPage(Page[Suggestion], kw_only=True):
    pass


class TrendingTagPage(Page[TrendingTagItem], kw_only=True):
    pass


class WebhookPage(Page[WebhookStatus], kw_only=True):
    pass
