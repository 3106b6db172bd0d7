"""An example of each body and answer, by its name in the OpenAPI document."""

from typing import Any

_POST_ID = "1886261234567890944"
_TIME = "2027-01-03T14:00:00.123000Z"
_CURSOR = "opaque-cursor"
_UPLOAD_URL = "https://feed.example.com/uploads/signed-token"
_NAMED = {"name": "Asha", "avatar_url": "https://example.com/asha.jpg"}
_PROFILE = {
    "id": "asha",
    **_NAMED,
    "private": False,
    "data": {"city": "Pune"},
    "counts": {"followers": 12, "following": 30, "posts": 4},
    "viewer": {
        "following": True,
        "requested": False,
        "followed_by": False,
        "blocking": False,
        "muting": False,
        "muting_until": None,
    },
}
_POST: dict[str, Any] = {
    "id": _POST_ID,
    "content": "Hello",
    "created_at": "2027-01-03T14:00:00.123Z",
    "media": [],
    "audience": "public",
    "reply_to": None,
    "repost_of": None,
    "data": {},
}
_ITEM = {
    **_POST,
    "author": {"id": "asha", **_NAMED},
    "counts": {"likes": 3, "replies": 1, "reposts": 0},
    "viewer": {"liked": False, "saved": False, "reposted": False},
}
_CASE = {
    "id": "7",
    "account_id": "asha",
    "post_id": _POST_ID,
    "reporter_count": 1,
    "opened_at": _TIME,
    "reports": [{"reporter_id": "ben", "reason": "Spam", "created_at": _TIME}],
}
_LOG_ENTRY = {
    "id": "3",
    "at": _TIME,
    "moderator": None,
    "action": "take_down",
    "account_id": "asha",
    "post_id": _POST_ID,
    "target_id": None,
    "until": None,
    "reason": "Spam",
}
_EVENT = {
    "id": "1886261234567890950",
    "type": "like.created",
    "time": _TIME,
    "actor_id": "ben",
    "account_id": "asha",
    "post_id": _POST_ID,
    "parent_id": None,
    "recipients": ["asha"],
}
_EMPTY_IN_EXPORT = "replies saves hidden following requests_sent requests_received blocks mutes"

EXAMPLES: dict[str, dict[str, Any]] = {
    "ProfileChanges": {**_NAMED, "private": False, "data": {"city": "Pune"}},
    "TokenRequest": {"expires_in": 3600, "scope": "read engage"},
    "Draft": {"content": "Hello", "audience": "public", "data": {"mood": "sunny"}},
    "MuteOptions": {"until": "2099-01-01T00:00:00Z"},
    "UploadRequest": {"content_type": "image/jpeg", "size": 48_213, "alt": "A heron"},
    "Complaint": {"post_id": "ext:42", "reason": "Spam"},
    "Grounds": {"reason": "Spam"},
    "SuspensionTerms": {"reason": "Spam", "until": "2099-01-01T00:00:00Z"},
    "Profile": _PROFILE,
    "ProfilePage": {"items": [_PROFILE], "next": None},
    "Item": _ITEM,
    "PostPage": {"items": [_ITEM], "next": None},
    "FeedPage": {"items": [_ITEM], "next": _CURSOR, "since": "opaque-token", "ranked": True},
    "NewCount": {"count": 3},
    "Published": {"post_id": _POST_ID},
    "IssuedToken": {"token": "header.claims.signature", "expires_at": "2027-01-03T15:00:00Z"},
    "UploadTicket": {
        "media_id": "5f0c2a9e7b1d4c38a6e4f19b0d72c853",
        "upload": {"method": "PUT", "url": _UPLOAD_URL, "headers": {"Content-Type": "image/jpeg"}},
        "expires_at": "2027-01-03T15:00:00Z",
    },
    "Receipt": {"report_id": "19"},
    "CasePage": {"items": [_CASE], "next": None},
    "LogPage": {"items": [_LOG_ENTRY], "next": None},
    "EventPage": {"items": [_EVENT], "next": "1886261234567890951"},
    "PersonalData": {
        "account": _PROFILE,
        "posts": [{**_POST, "except": [], "external_id": "42", "taken_down_at": None}],
        "likes": [{"post_id": _POST_ID, "created_at": _TIME}],
        "followers": [{"id": "ben", "created_at": _TIME}],
        "reports": [],
        **{name: [] for name in _EMPTY_IN_EXPORT.split()},
    },
    "Health": {"status": "ready"},
}
