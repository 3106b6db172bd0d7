"""Removing expired rows that nothing else would."""

from datetime import timedelta

from axes.models import AccessAttempt, AccessLog
from django.conf import settings
from django.contrib.sessions.models import Session
from django.db.models.functions import Now

from social.models import Mute

LOGINS_KEPT = timedelta(days=90)


def prune() -> None:
    Mute.objects.filter(until__lt=Now()).delete()
    Session.objects.filter(expire_date__lt=Now()).delete()
    AccessAttempt.objects.filter(attempt_time__lt=Now() - settings.AXES_COOLOFF_TIME).delete()
    AccessLog.objects.filter(attempt_time__lt=Now() - LOGINS_KEPT).delete()
