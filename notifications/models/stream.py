from django.db import models


class StreamCount(models.Model):
    """How many streams one web process had open when it last reported."""

    process = models.UUIDField(primary_key=True)
    streams = models.IntegerField()
    reported_at = models.DateTimeField()
