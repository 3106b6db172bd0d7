from django.conf import settings
from django.contrib import admin
from django.urls import include, path
from django.views.generic import RedirectView

from feedsite.api import (
    accounts,
    browsing,
    engagement,
    events,
    feed,
    follows,
    media,
    moderation,
    posts,
    privacy,
    responses,
)
from feedsite.monitoring.prometheus import MetricsView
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
    path("v1/me/followers/<str:handle>", privacy.FollowerView.as_view()),
    path("v1/me/follow-requests", privacy.FollowRequestsView.as_view()),
    path("v1/me/follow-requests/<str:handle>", privacy.FollowRequestView.as_view()),
    path("v1/me/blocks", privacy.BlocksView.as_view()),
    path("v1/me/blocks/<str:handle>", privacy.BlockView.as_view()),
    path("v1/me/mutes", privacy.MutesView.as_view()),
    path("v1/me/mutes/<str:handle>", privacy.MuteView.as_view()),
    path("v1/me/export", accounts.ExportView.as_view()),
    path("v1/me/likes", engagement.LikedView.as_view()),
    path("v1/me/likes/<path:post>", engagement.LikeView.as_view()),
    path("v1/me/saves", engagement.SavedView.as_view()),
    path("v1/me/saves/<path:post>", engagement.SaveView.as_view()),
    path("v1/me/hidden/<path:post>", engagement.HideView.as_view()),
    path("v1/me/reposts/<path:post>", engagement.RepostView.as_view()),
    path("v1/posts/<path:post>/replies", engagement.RepliesView.as_view()),
    path("v1/posts/<path:post>/likes", engagement.LikersView.as_view()),
    path("v1/posts/<path:post>/takedown", moderation.TakedownView.as_view()),
    # An external id may hold slashes, so this must follow the calls under a post.
    path("v1/posts/<path:post>", posts.PostView.as_view()),
    path("v1/media", media.MediaView.as_view()),
    path("v1/events", events.EventsView.as_view()),
    path("v1/reports", moderation.ReportsView.as_view()),
    path("v1/reports/<int:case>", moderation.CaseView.as_view()),
    path("v1/accounts/<str:handle>/suspension", moderation.SuspensionView.as_view()),
    path("v1/accounts/<str:handle>/blocks/<str:target>", moderation.ImposedBlockView.as_view()),
    path("v1/audit-log", moderation.AuditLogView.as_view()),
    path("uploads/<str:token>", media.UploadView.as_view()),
    path("media/<str:name>", media.FileView.as_view()),
    path("healthz", health.LivenessView.as_view()),
    path("readyz", health.ReadinessView.as_view()),
    path("metrics", MetricsView.as_view()),
    path("admin/", admin.site.urls),
    path("admin", RedirectView.as_view(url="/admin/")),
    path("openapi.json", browsing.DocumentView.as_view()),
    path("docs/", browsing.BrowserView.as_view()),
    path("docs", RedirectView.as_view(url="/docs/")),
]
if settings.FEEDSITE_DEMO_PASSWORD:
    urlpatterns.append(path("", include("feedsite.demo.urls")))

handler400 = responses.bad_request
handler404 = responses.no_such_call
handler500 = responses.server_error
