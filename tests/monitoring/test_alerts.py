import re
from importlib.resources import files

import yaml
from prometheus_client.parser import text_string_to_metric_families

from tests.app import Caller, redis_down

SELECTOR = re.compile(r'(feedsite_\w+)(?:\{(\w+)="(\w+)"\})?')


def test_every_rule_selects_series_that_are_served_and_says_what_to_do(app):
    [group] = yaml.safe_load((files("feedsite.monitoring") / "alerts.yml").read_text())["groups"]
    families = text_string_to_metric_families(app.server.call("GET", "/metrics").text)
    served = {
        (sample.name, *label)
        for family in families
        for sample in family.samples
        for label in [("", ""), *sample.labels.items()]
    }

    assert group["rules"]
    for rule in group["rules"]:
        selected = set(SELECTOR.findall(rule["expr"]))
        assert selected
        assert selected <= served
        assert rule["annotations"]["description"]


def test_the_site_is_ready_and_measured_with_redis_down(app):
    with redis_down():
        assert Caller().get("/readyz") == {"status": "ready"}
        assert app.server.call("GET", "/metrics").status_code == 200
