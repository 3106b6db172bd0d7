"""The Django project: settings, URLs, the Celery app, and the commands."""

import sys
from pathlib import Path

_given_paths = sys.path.copy()

# Binds the shared tasks to this app.
from feedsite.celery import app as celery_app  # noqa: E402

# Celery has put the current folder first. It may hold another project's `core` or `posts`, and so
# may PYTHONPATH. Ours come first, and the current folder last, where a scorer is still found.
sys.path[:] = dict.fromkeys([str(Path(__file__).parents[1]), *_given_paths, *sys.path])

__all__ = ["celery_app"]
