"""This app's background work."""

from core.jobs.periodic import every
from social import actions

every(3_600, actions.prune_mutes)
