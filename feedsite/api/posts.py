"""Posts by id and by author."""

from django.http import HttpRequest, HttpResponse

from accounts import queries as accounts
from accounts.tokens import Scope
from feedsite.api.base import ApiView, Page
from feedsite.api.moderation import REASON, ModeratingView
from feedsite.api.responses import no_content, respond
from feedsite.api.schema import PAGING, describe, ids_parameter
from moderation import actions as moderation
from posts import actions, queries, references
from posts.hydration import hydrate
from posts.items import Item
from posts.rules import REFERENCE_SCHEMA
from social.queries import check_visible

_LISTED_ID = {**REFERENCE_SCHEMA, "not": {"pattern": ","}, "examples": ["ext:42"]}


class PostPage(Page[Item]):
    pass


class PostsView(ApiView):
    @describe(
        "get_posts",
        scope=Scope.READ,
        or_server=True,
        refuses={400: "invalid_post_id", 422: "too_many invalid_text"},
        returns=PostPage,
        parameters=[ids_parameter(_LISTED_ID)],
    )
    def get(self, request: HttpRequest) -> HttpResponse:
        """Get the posts that the viewer may see among these."""
        viewer, post_ids = self.viewer(), references.resolve_many(self.query.ids(), field="ids")
        return respond(Page(hydrate(queries.visible(post_ids, viewer=viewer))))


class PostView(ModeratingView):
    @describe(
        "get_post", scope=Scope.READ, or_server=True, refuses={404: "post_not_found"}, returns=Item
    )
    def get(self, request: HttpRequest, post: str) -> HttpResponse:
        """Get a post."""
        viewer = self.viewer()
        [item] = hydrate([queries.one_visible(references.resolve(post), viewer=viewer)])
        return respond(item)

    @describe(
        "delete_post",
        scope=Scope.PUBLISH,
        or_server=True,
        parameters=[REASON],
        refuses={403: "not_author", 404: "post_not_found"},
    )
    def delete(self, request: HttpRequest, post: str) -> HttpResponse:
        """Delete a post. Its author may, and so may the author of the post that it is under.

        The server key on its own acts as a moderator: it closes the post's reports, and is logged.
        """
        if self.credential.handle is None:
            moderation.delete_post(references.resolve(post), self.decision())
        else:
            by = self.actor(Scope.PUBLISH).id
            self.reason()  # Unused, but it is checked in the same way for every caller.
            actions.delete(references.resolve(post), by=by)
        return no_content()


class TimelineView(ApiView):
    @describe(
        "list_account_posts",
        scope=Scope.READ,
        or_server=True,
        refuses={404: "account_not_found"},
        returns=PostPage,
        parameters=PAGING,
    )
    def get(self, request: HttpRequest, handle: str) -> HttpResponse:
        """List an account's posts and reposts, newest first."""
        viewer = self.viewer()
        author = check_visible(accounts.get(handle), viewer=viewer)
        return self.paged(queries.TIMELINE, author.id, viewer=viewer)
