from django.db import models


class Sample(models.Model):
    """The value of every measurement at the start of a minute. The dashboard plots these."""

    minute = models.DateTimeField(primary_key=True)
    readings = models.JSONField()

    class Meta:
        verbose_name = verbose_name_plural = "dashboard"
        default_permissions = ["view"]
