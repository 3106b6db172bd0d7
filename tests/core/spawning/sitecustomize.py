"""On the PYTHONPATH of a site under test: Celery spawns as on macOS, and has one more task."""

import logging
import os
import sys
import time

import billiard
from celery import shared_task

if "--billiard-fork" not in sys.orig_argv:  # A child is told by its parent.
    billiard.set_start_method("spawn")


@shared_task(name="another.task")
def another_task(seconds=0):
    time.sleep(seconds)
    logging.getLogger("another").warning("Ran for %s s in process %s", seconds, os.getpid())
