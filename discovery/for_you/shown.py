"""The posts that earlier pages have shown. The cursor holds them, so they outlast Redis."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_SHOWN = 500
"""The feed ends after so many posts, which keeps a cursor under 3,500 characters."""

_HASH = np.dtype("<u4")
_MODULUS = 2**32 - 5
"""A prime, so that two ids rarely have the same remainder. If they do, one post is left out."""


def sql_hash(post: str) -> str:
    return f"mod({post}, {_MODULUS})"


class Shown:
    def __init__(self, packed: bytes = b"") -> None:
        self._hashes: set[int] = set(np.frombuffer(packed, _HASH).tolist())

    def __len__(self) -> int:
        return len(self._hashes)

    def __contains__(self, post: int) -> bool:
        return post % _MODULUS in self._hashes

    def add(self, post: int) -> None:
        self._hashes.add(post % _MODULUS)

    def has(self, posts: NDArray[Any]) -> NDArray[np.bool_]:
        if not self._hashes:
            return np.zeros(len(posts), np.bool_)
        return np.isin(posts % _MODULUS, list(self._hashes))

    def hashes_with(self, others: NDArray[np.int64]) -> list[int]:
        return [*self._hashes, *(others % _MODULUS).tolist()]

    def packed(self) -> bytes:
        return np.array(sorted(self._hashes), _HASH).tobytes()
