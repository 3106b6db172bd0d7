"""This app's background work."""

from core.jobs.outbox import Handler, handlers
from core.jobs.periodic import every
from discovery.passes import ALL_PASSES
from ranking import refresh

for passes in ALL_PASSES:
    handlers[passes.kind] = Handler(passes.run_job)
    every(5, passes.schedule)
    refresh.steps.append(passes.run_full)
