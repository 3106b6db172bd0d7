"""Posts by id and by author."""

from django.http import HttpRequest, HttpResponse

from accounts import queries as accounts
from accounts.tokens import Scope
from feedsite.api.base import ApiView, Page
from feedsite.api.responses import no_content, respond
from feedsite.api.schema import IDS, PAGING, describe
from posts import actions, queries
from posts.hydration import Item, hydrate
from social.queries import check_visible


class PostPage(Page[Item]):
    pass


class PostsView(ApiView):
    @describe("get_posts", returns=PostPage, parameters=[IDS])
    def get(self, request: HttpRequest) -> HttpResponse:
        """Get the posts that the viewer may see among these."""
        viewer, post_ids = self.viewer(), queries.resolve_many(self.query.ids(), field="ids")
        return respond(Page(hydrate(queries.visible(post_ids, viewer=viewer))))


class PostView(ApiView):
    @describe("get_post", returns=Item)
    def get(self, request: HttpRequest, post: str) -> HttpResponse:
        """Get a post."""
        viewer = self.viewer()
        [item] = hydrate([queries.one_visible(queries.resolve(post), viewer=viewer)])
        return respond(item)

    @describe("delete_post")
    def delete(self, request: HttpRequest, post: str) -> HttpResponse:
        """Delete a post: as its author, the author of the post it is under, or the server key."""
        by = self.viewer(Scope.PUBLISH)
        actions.delete(queries.resolve(post), by=by)
        return no_content()


class TimelineView(ApiView):
    @describe("list_account_posts", returns=PostPage, parameters=PAGING)
    def get(self, request: HttpRequest, handle: str) -> HttpResponse:
        """List an account's posts and reposts, newest first."""
        viewer = self.viewer()
        author = check_visible(accounts.get(handle), viewer=viewer)
        return self.paged(queries.TIMELINE, author.id, viewer=viewer)
