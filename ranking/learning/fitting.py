"""Fitting a network to tell the post that a viewer engaged with from those passed over."""

import numpy as np
from sklearn.neural_network import MLPClassifier
from tqdm import tqdm

from ranking.features import NAMES
from ranking.learning.history import require
from ranking.learning.replay import Choice
from ranking.network import Array, Network

MOST_EVENTS = 100_000
"""Their examples take at most 200 MB."""
LEAST_ENGAGEMENTS = 50

NEGATIVES = 18
ENGAGEMENT_WEIGHT = 3
HIDE_WEIGHT = 20
HIDDEN_LAYERS = (48, 24)
EPOCHS = 10
ROUNDS_PER_EPOCH = 8
LEAST_SPREAD = 0.5
"""A rare flag, divided by its tiny deviation, would drown the other inputs."""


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

    def fit(self) -> Network:
        require(int(self._labels.sum()), LEAST_ENGAGEMENTS, "to train on")
        inputs = self._inputs[: self._size]
        centre = np.array([column.mean() for column in inputs.T])
        spread = np.array([max(column.std(), LEAST_SPREAD) for column in inputs.T], np.float32)
        layers = self._descend(centre, spread)
        # The first layer takes over the scaling, so that serving has one step fewer.
        weights, biases = layers[0]
        layers[0] = weights / spread[:, None], biases - (centre / spread) @ weights
        return Network(inputs.min(axis=0), inputs.max(axis=0), layers)

    def _with_negatives(self, choice: Choice) -> tuple[np.ndarray, np.ndarray]:
        """Draw mostly new posts, the hard rivals, and give the few old ones more weight."""
        chances = 1 / (np.arange(len(choice.features)) + 3)
        chances[choice.chosen] = 0
        chances *= NEGATIVES / chances.sum()
        marks = self._random.uniform(0.001, 0.999) + np.arange(NEGATIVES)
        rows = chances.cumsum().searchsorted(marks)
        # Weighing by the root of the odds adds far less noise than the exact correction.
        weights = chances[rows] ** -0.5
        return np.append(choice.chosen, rows), np.append(ENGAGEMENT_WEIGHT, weights)

    def _descend(self, centre: Array, spread: Array) -> list[tuple[Array, Array]]:
        """Return the layers averaged over the later rounds, which evens out each step's noise."""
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
                    (self._inputs[rows] - centre) / spread,
                    self._labels[rows],
                    classes=[False, True],
                    sample_weight=self._weights[rows],
                )
                snapshots.append([array.copy() for array in model.coefs_ + model.intercepts_])
        later = snapshots[-len(snapshots) // 3 :]
        means = [np.mean(arrays, axis=0) for arrays in zip(*later, strict=True)]
        return list(zip(means[: len(model.coefs_)], means[len(model.coefs_) :], strict=True))
