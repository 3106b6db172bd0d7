"""A trained model as plain arrays, run with numpy and stored as JSON."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ranking.features import NAMES

Array = NDArray[np.float32]


@dataclass(frozen=True)
class Network:
    low: Array
    high: Array
    """The range of each input in training."""
    layers: list[tuple[Array, Array]]
    """Weights and biases, with a rectifier between each layer and the next."""

    def predict(self, inputs: Array) -> Array:
        """Return the log odds of engagement, up to a constant."""
        for weights, biases in self.layers:
            outputs = inputs @ weights
            outputs += biases
            inputs = np.maximum(outputs, 0)
        return outputs[:, 0]

    def to_json(self) -> dict[str, Any]:
        return {
            "features": list(NAMES),
            "low": self.low.tolist(),
            "high": self.high.tolist(),
            "layers": [[weights.tolist(), biases.tolist()] for weights, biases in self.layers],
        }

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Network | None":
        """Return None for a model that another release trained on other features."""
        if stored.get("features") != list(NAMES):
            return None
        array = partial(np.array, dtype=np.float32)
        layers = [(array(weights), array(biases)) for weights, biases in stored["layers"]]
        return cls(array(stored["low"]), array(stored["high"]), layers)
