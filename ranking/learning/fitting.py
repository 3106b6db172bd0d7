"""Fitting a network to separate the post that a viewer engaged with from the other candidates."""

import numpy as np
from sklearn.neural_network import MLPClassifier
from tqdm import tqdm

from ranking.features import NAMES, ranks
from ranking.learning.history import require
from ranking.learning.replay import Choice
from ranking.scorers import Array, DefaultScorer, NetworkScorer

MAX_EVENTS = 100_000
"""The examples from this many events take at most 350 MB."""
MIN_ENGAGEMENTS = 50

NEGATIVES = 18
ENGAGEMENT_WEIGHT = 3
HIDE_WEIGHT = 20
HIDDEN_LAYERS = (48, 24)
EPOCHS = 10
ROUNDS_PER_EPOCH = 8
MIN_DEVIATION = 0.5
"""Without this minimum, standardizing a rare flag would make it far larger than other inputs."""


class Examples:
    """Labelled rows from up to `capacity` choices."""

    def __init__(self, capacity: int) -> None:
        self.events = 0
        self._size = 0
        self._inputs = np.empty((capacity * (NEGATIVES + 1), len(NAMES)), dtype=np.float32)
        self._labels = np.zeros(len(self._inputs), dtype=bool)
        self._weights = np.empty(len(self._inputs), dtype=np.float32)
        self._random = np.random.default_rng(0)

    def add(self, choice: Choice) -> None:
        if len(choice.features) < 2:
            return
        if choice.is_hide:
            rows, weights = np.array([choice.chosen]), np.array([HIDE_WEIGHT])
        else:
            rows, weights = self._with_negatives(choice)
        start, self._size = self._size, self._size + len(rows)
        self._inputs[start : self._size] = choice.features.take(rows).doublings()
        self._weights[start : self._size] = weights
        self._labels[start] = not choice.is_hide
        self.events += 1

    def fit(self) -> NetworkScorer:
        require(int(self._labels.sum()), MIN_ENGAGEMENTS, "to train on")
        inputs = self._inputs[: self._size]
        mean = np.array([column.mean() for column in inputs.T])
        deviation = np.array([max(c.std(), MIN_DEVIATION) for c in inputs.T], np.float32)
        layers = self._train_layers(mean, deviation)
        # Merge the standardization into the first layer, so that serving has one step fewer.
        weights, biases = layers[0]
        layers[0] = weights / deviation[:, None], biases - (mean / deviation) @ weights
        return NetworkScorer(inputs.min(axis=0), inputs.max(axis=0), layers)

    def _with_negatives(self, choice: Choice) -> tuple[np.ndarray, np.ndarray]:
        """Sample mostly hard negatives, which are new or score well. Give the rest more weight."""
        by_default = ranks(-DefaultScorer().score(choice.features))
        probabilities = 1 / (np.arange(len(choice.features)) + 3) + 1 / (by_default + 3)
        probabilities[choice.chosen] = 0
        probabilities *= NEGATIVES / probabilities.sum()
        points = self._random.uniform(0.001, 0.999) + np.arange(NEGATIVES)
        rows = probabilities.cumsum().searchsorted(points)
        # The square root of the inverse probability adds far less noise than the exact weight.
        weights = probabilities[rows] ** -0.5
        return np.append(choice.chosen, rows), np.append(ENGAGEMENT_WEIGHT, weights)

    def _train_layers(self, mean: Array, deviation: Array) -> list[tuple[Array, Array]]:
        """Return the layers averaged over the last rounds, to reduce the noise of single steps."""
        model = MLPClassifier(
            HIDDEN_LAYERS,
            alpha=0.03,
            batch_size=int(np.clip(self._size // 400, 8, 1024)),
            learning_rate_init=0.003,
            random_state=0,
        )
        snapshots = []
        for _ in tqdm(range(EPOCHS), desc="Fitting", unit=" epochs", leave=False, disable=None):
            for rows in np.array_split(self._random.permutation(self._size), ROUNDS_PER_EPOCH):
                model.partial_fit(
                    (self._inputs[rows] - mean) / deviation,
                    self._labels[rows],
                    classes=[False, True],
                    sample_weight=self._weights[rows],
                )
                snapshots.append([array.copy() for array in model.coefs_ + model.intercepts_])
        later = snapshots[-len(snapshots) // 3 :]
        means = [np.mean(arrays, axis=0) for arrays in zip(*later, strict=True)]
        return list(zip(means[: len(model.coefs_)], means[len(model.coefs_) :], strict=True))
