"""Background work: the outbox that workers run, and the periodic work of the scheduler."""
