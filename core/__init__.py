"""Plumbing that knows nothing of feeds: ids, SQL, Redis, the outbox, errors and limits."""
