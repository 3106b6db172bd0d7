"""`/metrics`: the measurements in Prometheus's text format."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import attrgetter

from django.http import HttpResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, Metric, generate_latest
from prometheus_client.registry import Collector
from rest_framework.request import Request

from accounts.auth import SERVER, ApiView
from core.http.schema import OPERATIONS
from core.metrics import Counter, Gauge, Histogram, Readings, Series, declared
from feedsite.monitoring.history import current_readings

_TYPES = {Counter: "counter", Gauge: "gauge", Histogram: "histogram"}


class MetricsView(ApiView):
    @OPERATIONS.describe("get_metrics", SERVER, returns=str, media_type="text/plain")
    def get(self, request: Request) -> HttpResponse:
        """Get the whole site's measurements, in Prometheus's text format."""
        text = generate_latest(_SiteCollector())
        return HttpResponse(text, CONTENT_TYPE_PLAIN_0_0_4)


class _SiteCollector(Collector):
    def collect(self) -> Iterable[Metric]:
        readings, by_name = current_readings(), attrgetter("name")
        for name, group in groupby(sorted(declared, key=by_name), by_name):
            family = list(group)
            metric = Metric(f"feedsite_{name}", family[0].meaning, _TYPES[type(family[0])])
            for series in family:
                for suffix, labels, value in _samples(series, readings):
                    metric.add_sample(metric.name + suffix, series.labels | labels, value)
            yield metric


def _samples(series: Series, readings: Readings) -> Iterator[tuple[str, dict[str, str], float]]:
    if isinstance(series, Histogram):
        counts = series.counts(readings)
        for bound, count in zip(series.bounds, counts, strict=True):
            yield "_bucket", {"le": "+Inf" if bound == math.inf else str(float(bound))}, count
        yield "_count", {}, counts[-1]
        yield "_sum", {}, series.value(readings)
    else:
        yield "_total" if isinstance(series, Counter) else "", {}, series.value(readings)
