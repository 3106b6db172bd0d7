"""Making a page: gather, score, select, gate and hydrate."""
