"""The inbox. A worker fills it from the event log, and each read checks it again."""
