"""Acting on posts and accounts with the server key."""

from rest_framework.request import Request
from rest_framework.response import Response

from accounts import queries as accounts
from accounts.api import ACCOUNT_NOT_FOUND
from accounts.auth import PUBLISH_OR_SERVER, SERVER
from core.http.responses import no_content
from core.http.schema import (
    PATH_PARAMETERS,
    add_example,
)
from core.validation import Until
from moderation import actions
from moderation.api.base import REASON, ModeratingView, ModerationReason, describe_action
from posts import deleting, references
from posts.api.posts import POST_NOT_FOUND, POSTS, PostView

PATH_PARAMETERS["target"] = {
    "description": "The id of the account that is blocked.",
    "example": "chloe",
}


class SuspensionRequest(ModerationReason):
    until: Until = None


add_example(SuspensionRequest, {"reason": "Spam", "until": "2099-01-01T00:00:00Z"})


class TakedownView(ModeratingView):
    @describe_action("take_down_post", SERVER, refuses=POST_NOT_FOUND, body=ModerationReason)
    def put(self, request: Request, post_id: str) -> Response:
        """Hide a post and its media from everyone, and close its reports."""
        decision = self.decision()
        actions.take_down(references.resolve(post_id), decision)
        return no_content()

    @describe_action("restore_post", SERVER, refuses=POST_NOT_FOUND)
    def delete(self, request: Request, post_id: str) -> Response:
        """Undo a takedown."""
        decision = self.decision()
        actions.restore_post(references.resolve(post_id), decision)
        return no_content()


class DeletablePostView(PostView, ModeratingView):
    @POSTS.describe(
        "delete_post",
        PUBLISH_OR_SERVER,
        parameters=[REASON],
        takes_body=True,
        refuses={403: "not_author", 404: "post_not_found"},
    )
    def delete(self, request: Request, post_id: str) -> Response:
        """Delete a post. Its author may, and for a reply the author or a group of the first post.

        The server key on its own acts as a moderator: it closes the post's reports, and is logged.
        """
        if self.credential.handle is None:
            actions.delete_post(references.resolve(post_id), self.decision())
        else:
            self.decision()  # The reason is not used, but it is validated for every caller.
            deleting.delete(references.resolve(post_id), by=self.account.id)
        return no_content()


class SuspensionView(ModeratingView):
    @describe_action("suspend_account", SERVER, refuses=ACCOUNT_NOT_FOUND, body=SuspensionRequest)
    def put(self, request: Request, handle: str) -> Response:
        """Hide an account, refuse its writes and close the reports on it."""
        body = self.body(SuspensionRequest)
        actions.suspend(accounts.get(handle).id, self.decision(body), until=body.until)
        return no_content()

    @describe_action("restore_account", SERVER, refuses=ACCOUNT_NOT_FOUND)
    def delete(self, request: Request, handle: str) -> Response:
        """End a suspension."""
        decision = self.decision()
        actions.restore_account(accounts.get(handle).id, decision)
        return no_content()


class ModeratorBlockView(ModeratingView):
    @describe_action(
        "add_block", SERVER, refuses={**ACCOUNT_NOT_FOUND, 422: "self_block"}, body=ModerationReason
    )
    def put(self, request: Request, handle: str, target: str) -> Response:
        """Have an account block another, as a moderator."""
        actions.block(self.decision(), account=accounts.get(handle), target=accounts.get(target))
        return no_content()

    @describe_action("remove_block", SERVER, refuses=ACCOUNT_NOT_FOUND)
    def delete(self, request: Request, handle: str, target: str) -> Response:
        """Remove an account's block of another, as a moderator."""
        actions.unblock(self.decision(), account=accounts.get(handle), target=accounts.get(target))
        return no_content()
