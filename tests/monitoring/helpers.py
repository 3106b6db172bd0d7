from collections import Counter

from prometheus_client.parser import text_string_to_metric_families

from core import totals


def parse(text):
    """Return each value under its short name and label values, as in `pages_total ranked`."""
    return {
        " ".join([name.removeprefix("feedsite_"), *map(labels.get, sorted(labels))]): value
        for family in text_string_to_metric_families(text)
        for name, labels, value, *_ in family.samples
    }


def scrape(app):
    totals.save()
    return parse(app.server.call("GET", "/metrics").text)


def added_by(app, action):
    """Return the series that increased while the action ran, and by how much."""
    before = Counter(scrape(app))
    action()
    return Counter(scrape(app)) - before


def lookups(added):
    prefix = "cache_lookups_total "
    return {key.removeprefix(prefix): n for key, n in added.items() if key.startswith(prefix)}
