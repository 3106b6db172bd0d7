"""Scorers for tests to name in FEEDSITE_SCORER."""

import time

import numpy as np


class OldestFirst:
    def score(self, features):
        return features["age_hours"] + features["newer_posts"]


class Sleeps:
    def score(self, features):
        time.sleep(3_600)


class Spins:
    def score(self, features):
        while True:
            pass


class Raises:
    def score(self, features):
        raise RuntimeError("No scores today")


class Exits:
    def score(self, features):
        raise SystemExit


class ReturnsNan:
    def score(self, features):
        return np.full(len(features), np.nan)


class ReturnsTooFew:
    def score(self, features):
        return [1.0]


class SlowOnce(OldestFirst):
    delay = 0.2

    def score(self, features):
        time.sleep(self.delay)
        self.delay = 0
        return super().score(features)
