from django.conf import settings
from django.contrib import admin
from django.urls import include, path, re_path
from django.views.generic import RedirectView

from accounts.api import refuse_slash_in_id
from core.http import responses
from feedsite import openapi_views
from feedsite.monitoring.prometheus import MetricsView
from feedsite.server import health

_NAMING_AN_ACCOUNT = "accounts|me/(?:following|followers|follow-requests|blocks|mutes|suggestions)"

# Paths are tried in order, so the busiest that hold an id come first. Others stay in a cache.
urlpatterns = [
    path("", include("posts.urls")),
    path("", include("feeds.urls")),
    path("", include("notifications.urls")),
    path("", include("discovery.urls")),
    path("", include("social.urls")),
    path("", include("accounts.urls")),
    path("", include("moderation.urls")),
    re_path(f"^v1/(?:{_NAMING_AN_ACCOUNT})/(?P<handle>.*/.*)", refuse_slash_in_id),
    path("healthz", health.LivenessView.as_view()),
    path("readyz", health.ReadinessView.as_view()),
    path("metrics", MetricsView.as_view()),
    path("admin/", admin.site.urls),
    path("admin", RedirectView.as_view(url="/admin/")),
    path("openapi.json", openapi_views.DocumentView.as_view()),
    path("docs/", openapi_views.BrowserView.as_view()),
    path("docs", RedirectView.as_view(url="/docs/")),
]
if settings.FEEDSITE_DEMO_PASSWORD:
    urlpatterns.append(path("", include("feedsite.demo.urls")))

handler400 = responses.bad_request
handler404 = responses.no_such_call
handler500 = responses.server_error
