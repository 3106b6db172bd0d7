from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.views.decorators.http import require_POST

from feedsite.monitoring import set_aside
from feedsite.monitoring.charts import CHARTS
from feedsite.monitoring.history import last_hour
from feedsite.monitoring.models import Sample
from feedsite.monitoring.plotting import plot
from notifications.metrics import WEBHOOKS
from notifications.webhooks.queries import WebhookState

MAX_JOBS_LISTED = 50
JOB_PERMISSION = "core.change_job"


@admin.register(Sample)
class DashboardAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """Shows the dashboard instead of a list of samples."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.dashboard)
        act = self.admin_site.admin_view(require_POST(self.act_on_job))
        return [
            path("", view, name="monitoring_sample_changelist"),
            path("jobs/<int:job>/retry/", act, {"retry": True}, name="retry_job"),
            path("jobs/<int:job>/drop/", act, {"retry": False}, name="drop_job"),
        ]

    def dashboard(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        hour, jobs = last_hour(), set_aside.jobs()
        context = {
            **self.admin_site.each_context(request),
            "title": "Dashboard",
            "hour": hour,
            "plots": [plot(chart, hour) for chart in CHARTS],
            "stopped_webhooks": [
                f"{count} {state}"
                for state, gauge in WEBHOOKS.items()
                if state is not WebhookState.ACTIVE and (count := gauge.value(hour.whole.end))
            ],
            "jobs": jobs.order_by("-id")[:MAX_JOBS_LISTED],
            "job_count": jobs.count(),
            "may_act": request.user.has_perm(JOB_PERMISSION),
            "optional_kinds": set_aside.optional_kinds(),
        }
        return TemplateResponse(request, "monitoring/dashboard.html", context)

    def act_on_job(self, request: HttpRequest, job: int, retry: bool) -> HttpResponse:
        if not request.user.has_perm(JOB_PERMISSION):
            raise PermissionDenied
        act, done = (set_aside.retry, "queued again") if retry else (set_aside.drop, "dropped")
        if act(job):
            messages.success(request, f"Job {job} was {done}.")
        else:
            messages.error(request, f"Job {job} is not set aside, or cannot be {done}.")
        return redirect("admin:monitoring_sample_changelist")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
