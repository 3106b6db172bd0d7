"""The Django project: settings, URLs, the Celery app, and the ways in."""

# Binds the shared tasks to this app.
from feedsite.celery import app as celery_app

__all__ = ["celery_app"]
