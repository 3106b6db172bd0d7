"""The dashboard's charts, with the most important first."""

from collections.abc import Callable, Iterable

from core.jobs import outbox
from core.metrics import Counter, Gauge, Histogram, HitRate
from feeds import metrics as feeds
from feedsite.monitoring.history import Period
from feedsite.monitoring.plotting import COUNT, SECONDS, SHARE, Chart, Measure
from notifications import metrics as notifications
from posts import hydration as posts
from ranking import post_store, viewer_store


def _quantile(share: float, histogram: Histogram) -> Measure:
    return lambda period: histogram.quantile(share, period.change)


def _share(part: Counter, *whole: Counter) -> Measure:
    def measure(period: Period) -> float | None:
        total = sum(counter.value(period.change) for counter in whole)
        return part.value(period.change) / total if total else None

    return measure


def _hits(cache: HitRate) -> Measure:
    return _share(cache.hits, cache.hits, cache.misses)


def _per_minute(counter: Counter) -> Measure:
    return lambda period: counter.value(period.change) / period.minutes


def _latest(gauge: Gauge) -> Measure:
    return lambda period: gauge.value(period.end)


def _gauge(combine: Callable[[Iterable[float]], float], gauge: str) -> Measure:
    """Combine one backlog gauge across all job kinds."""
    return lambda period: combine(
        kind.gauges[gauge].value(period.end) for kind in outbox.kinds.values()
    )


CHARTS = [
    Chart(
        "Fan-out lag",
        "From a post to its last feed write",
        SECONDS,
        {"p99": _quantile(0.99, feeds.FANOUT_LAG), "Median": _quantile(0.5, feeds.FANOUT_LAG)},
    ),
    Chart(
        "Read p99",
        "Time to make a home feed page",
        SECONDS,
        {order.title(): _quantile(0.99, times) for order, times in feeds.READ_TIME.items()},
    ),
    Chart(
        "Served unranked",
        "Share of the requests for a ranked page",
        SHARE,
        {"Unranked": _share(feeds.UNRANKED_PAGES, feeds.PAGES["ranked"])},
    ),
    Chart(
        "Backlog age",
        "How long the oldest job has been due",
        SECONDS,
        {"Now": _gauge(max, "backlog_age_seconds")},
    ),
    Chart(
        "Backlog size",
        "Jobs that are not done",
        COUNT,
        {"Waiting now": _gauge(sum, "backlog_jobs"), "Set aside": _gauge(sum, "set_aside_jobs")},
    ),
    Chart(
        "Served from SQL",
        "Share of pages that Redis could not fill",
        SHARE,
        {"From SQL": _share(feeds.SQL_PAGES, *feeds.PAGES.values())},
    ),
    Chart(
        "Inbox lag",
        "The oldest event that is not yet in inboxes",
        SECONDS,
        {"Now": _latest(notifications.INBOX_LAG)},
    ),
    Chart(
        "Webhook lag",
        "The oldest event that a hook has to send",
        SECONDS,
        {"Now": _latest(notifications.WEBHOOK_LAG)},
    ),
    Chart(
        "Webhook requests",
        "Per minute",
        COUNT,
        {name.title(): _per_minute(n) for name, n in notifications.WEBHOOK_ATTEMPTS.items()},
    ),
    Chart(
        "Open streams",
        "In all web processes",
        COUNT,
        {"Now": _latest(notifications.OPEN_STREAMS)},
    ),
    Chart(
        "New streams",
        "Per minute: opened, or refused at a limit",
        COUNT,
        {
            "Opened": _per_minute(notifications.OPENED_STREAMS),
            "Account limit": _per_minute(notifications.REFUSED_STREAMS["account"]),
            "Process limit": _per_minute(notifications.REFUSED_STREAMS["process"]),
        },
    ),
    Chart(
        "Stream polls",
        "Per minute, made for open streams",
        COUNT,
        {"Polls": _per_minute(notifications.STREAM_POLLS)},
    ),
    Chart(
        "Pages",
        "Per minute, by requested order",
        COUNT,
        {order.title(): _per_minute(pages) for order, pages in feeds.PAGES.items()},
    ),
    Chart(
        "Rebuilds",
        "Lists per minute",
        COUNT,
        {"Feeds": _per_minute(feeds.FEED_REBUILDS), "Authors": _per_minute(feeds.AUTHOR_REBUILDS)},
    ),
    Chart(
        "List hits",
        "Home feeds, and pulled authors' posts",
        SHARE,
        {"Feeds": _hits(feeds.FEED_LISTS), "Authors": _hits(feeds.AUTHOR_LISTS)},
    ),
    Chart(
        "Content hits",
        "A miss in the process goes to Redis",
        SHARE,
        {"Process": _hits(posts.CONTENT_IN_PROCESS), "Redis": _hits(posts.CONTENT_IN_REDIS)},
    ),
    Chart(
        "Author hits",
        "A miss in the process goes to Redis",
        SHARE,
        {"Process": _hits(posts.AUTHORS_IN_PROCESS), "Redis": _hits(posts.AUTHORS_IN_REDIS)},
    ),
    Chart(
        "Ranking hits",
        "The ranker's caches, and ranked sessions",
        SHARE,
        {
            "Posts": _hits(post_store.HIT_RATE),
            "Viewers": _hits(viewer_store.HIT_RATE),
            "Sessions": _hits(feeds.SESSIONS),
        },
    ),
]
