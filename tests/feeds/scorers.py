"""A scorer for tests to name in FEEDSITE_SCORER."""


class Newest:
    """Its scores are far smaller than those of the default weights."""

    def score(self, features):
        return features["newer_posts"] * -1e-6
