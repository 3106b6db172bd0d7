"""Home feeds: the cached lists, their delivery, and the read pipeline."""
