"""The Django project: settings, URLs, the Celery app, and the ways in."""

# Makes this the app through which every process sends its tasks.
from feedsite.celery import app as celery_app

__all__ = ["celery_app"]
