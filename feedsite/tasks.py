"""The periodic work of monitoring and of the admin's logins."""

from datetime import timedelta

from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models.functions import Now

from core.jobs.periodic import every
from feedsite.monitoring import history, set_aside

LOGINS_KEPT = timedelta(days=90)


def prune_logins() -> None:
    Session.objects.filter(expire_date__lt=Now()).delete()
    AccessAttempt.objects.filter(attempt_time__lt=Now() - settings.AXES_COOLOFF_TIME).delete()
    AccessLog.objects.filter(attempt_time__lt=Now() - LOGINS_KEPT).delete()


every(2, history.take_sample)
every(3_600, set_aside.prune)
every(3_600, prune_logins)
