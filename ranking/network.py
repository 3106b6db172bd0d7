"""A trained model as plain arrays: one hidden layer, run with numpy and stored as JSON."""

from dataclasses import dataclass, fields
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
    hidden_weights: Array
    hidden_biases: Array
    output_weights: Array

    def predict(self, inputs: Array) -> Array:
        """Return the log odds of engagement, up to a constant."""
        hidden = inputs @ self.hidden_weights
        hidden += self.hidden_biases
        return np.maximum(hidden, 0, out=hidden) @ self.output_weights

    def to_json(self) -> dict[str, Any]:
        arrays = {field.name: getattr(self, field.name).tolist() for field in fields(self)}
        return {"features": list(NAMES), **arrays}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> "Network | None":
        """Return None for a model that another release trained on other features."""
        if stored.get("features") != list(NAMES):
            return None
        return cls(*(np.array(stored[field.name], dtype=np.float32) for field in fields(cls)))
