from django.db import models


class Sample(models.Model):
    """Every measurement as it stood at the start of a minute. The dashboard is drawn from these."""

    minute = models.DateTimeField(primary_key=True)
    readings = models.JSONField()

    class Meta:
        verbose_name = verbose_name_plural = "dashboard"
        default_permissions = ["view"]
