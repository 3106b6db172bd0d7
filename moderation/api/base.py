"""What the moderation calls share: their tag, and the reason for an action."""

from functools import partial
from typing import Annotated

from drf_spectacular.utils import OpenApiParameter
from msgspec import Struct

from accounts.auth import ApiView
from core.http.schema import (
    PARAMETER_REFUSALS,
    Tag,
    add_example,
)
from core.validation import check_text, described
from moderation.rules import MAX_REASON_LENGTH, Decision

MODERATION = Tag("moderation", "Reports, takedowns, suspensions and the audit log.")
PARAMETER_REFUSALS["reason"] = {422: "too_long"}

_Reason = Annotated[str, described("For the audit log.", maxLength=MAX_REASON_LENGTH)]
REASON = OpenApiParameter(
    "reason",
    {"type": "string", "maxLength": MAX_REASON_LENGTH},
    description="For the audit log. It may be in the body instead.",
)
# Describes a moderator's action, which takes a reason in the query or in the body.
describe_action = partial(MODERATION.describe, parameters=[REASON], takes_body=True)

EXAMPLE_TIME = "2027-01-03T14:00:00.123000Z"
EXAMPLE_SUBJECT = {"account_id": "asha", "post_id": "1886261234567890944"}


class ModerationReason(Struct, forbid_unknown_fields=True):
    reason: _Reason | None = None


add_example(ModerationReason, {"reason": "Spam"})


class ModeratingView(ApiView):
    def decision(self, body: ModerationReason | None = None) -> Decision:
        """The reason may be in the query, because some clients cannot send a body with a DELETE."""
        body = body or self.body(ModerationReason)
        in_query = self.query.get("reason") or ""
        check_text(in_query, field="reason", max_length=MAX_REASON_LENGTH)
        return Decision(moderator=None, reason=body.reason or in_query)
