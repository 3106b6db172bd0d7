from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from core.models import Job
from feedsite.monitoring.charts import CHARTS
from feedsite.monitoring.history import last_hour
from feedsite.monitoring.models import Sample
from feedsite.monitoring.plotting import plot

MAX_JOBS_LISTED = 50


@admin.register(Sample)
class DashboardAdmin(admin.ModelAdmin):  # type: ignore[type-arg]
    """One page, in place of the list of samples."""

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.dashboard)
        return [path("", view, name="monitoring_sample_changelist")]

    def dashboard(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        hour, set_aside = last_hour(), Job.objects.filter(set_aside=True)
        context = {
            **self.admin_site.each_context(request),
            "title": "Dashboard",
            "hour": hour,
            "plots": [plot(chart, hour) for chart in CHARTS],
            "jobs": set_aside.order_by("-id")[:MAX_JOBS_LISTED],
            "job_count": set_aside.count(),
        }
        return TemplateResponse(request, "monitoring/dashboard.html", context)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False
