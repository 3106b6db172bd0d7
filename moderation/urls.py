from django.urls import path

from moderation import api

urlpatterns = [
    path("v1/posts/<path:post_id>/takedown", api.TakedownView.as_view()),
    path("v1/reports", api.ReportsView.as_view()),
    path("v1/reports/<int:case>", api.CaseView.as_view()),
    path("v1/accounts/<str:handle>/suspension", api.SuspensionView.as_view()),
    path("v1/accounts/<str:handle>/blocks/<str:target>", api.ModeratorBlockView.as_view()),
    path("v1/audit-log", api.AuditLogView.as_view()),
    # An external id may hold slashes, so this must follow every call under a post.
    path("v1/posts/<path:post_id>", api.DeletablePostView.as_view()),
]
