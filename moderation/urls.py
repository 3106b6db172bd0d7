from django.urls import path

from moderation.api import audit_log, decisions, reports

urlpatterns = [
    path("v1/posts/<path:post_id>/takedown", decisions.TakedownView.as_view()),
    path("v1/reports", reports.ReportsView.as_view()),
    path("v1/reports/<int:case>", reports.CaseView.as_view()),
    path("v1/accounts/<str:handle>/suspension", decisions.SuspensionView.as_view()),
    path("v1/accounts/<str:handle>/blocks/<str:target>", decisions.ModeratorBlockView.as_view()),
    path("v1/audit-log", audit_log.AuditLogView.as_view()),
    # An external id may hold slashes, so this must follow every call under a post.
    path("v1/posts/<path:post_id>", decisions.DeletablePostView.as_view()),
]
