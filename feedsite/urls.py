from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from feedsite.api import accounts, feed, follows, posts, responses
from feedsite.ops import health

# Paths are tried in order, so the busiest come first.
urlpatterns = [
    path("v1/me/feed", feed.FeedView.as_view()),
    path("v1/me/feed/new", feed.NewCountView.as_view()),
    path("v1/accounts/<str:handle>/posts", posts.TimelineView.as_view()),
    path("v1/posts", posts.PostsView.as_view()),
    path("v1/accounts/<str:handle>", accounts.AccountView.as_view()),
    path("v1/accounts", accounts.AccountsView.as_view()),
    path("v1/accounts/<str:handle>/tokens", accounts.TokensView.as_view()),
    path("v1/accounts/<str:handle>/followers", follows.FollowersView.as_view()),
    path("v1/accounts/<str:handle>/following", follows.FollowingView.as_view()),
    path("v1/me/following/<str:handle>", follows.FollowView.as_view()),
    # An external id may hold slashes, so this must follow the calls under a post.
    path("v1/posts/<path:post>", posts.PostView.as_view()),
    path("healthz", health.LivenessView.as_view()),
    path("readyz", health.ReadinessView.as_view()),
    path("openapi.json", SpectacularJSONAPIView.as_view()),
]

handler400 = responses.bad_request
handler404 = responses.no_such_call
handler500 = responses.server_error
