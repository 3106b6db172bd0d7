"""Taking pages from posts in ranked order, with diversity and through a gate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from feeds.read import gate
from feeds.store.lists import Entries
from posts.visible_posts import VisiblePost
from ranking import diversity

Admit = Callable[[Entries, int], list[VisiblePost]]
"""A gate: it returns the first so many of the posts that belong in the feed."""


def unpack_flags(packed: bytes, count: int) -> NDArray[np.bool_]:
    return np.unpackbits(np.frombuffer(packed, np.uint8), count=count).astype(np.bool_)


@dataclass(slots=True)
class Order:
    order: Entries
    done: NDArray[np.bool_]
    """For each post in the order, whether it was shown or the gate rejected it."""
    rejected: list[int] = field(default_factory=list, kw_only=True)

    def take(
        self,
        admit: Admit,
        *,
        shown: Sequence[int],
        on_page: int,
        page_size: int,
        is_repeat: Callable[[VisiblePost], bool] | None = None,
    ) -> tuple[list[VisiblePost], bool]:
        """Fill the rest of a page. Returns the posts, and whether a visible one is left over.

        Diversity is applied again after the gate rejects posts. Otherwise a rejected post could be
        the only thing that separates two runs of posts by one author. `is_repeat` is asked once
        about each post that passes, and can reject it too.
        """
        room = page_size - on_page
        passed: dict[int, VisiblePost] = {}

        def select(count: int) -> list[int]:
            waiting = np.flatnonzero(~self.done)
            chosen = diversity.arrange(
                abs(self.order["author"][waiting]),
                count=count,
                shown=shown,
                on_page=on_page,
                page_size=page_size,
            )
            return waiting[chosen].tolist()  # type: ignore[no-any-return]

        def check(indices: list[int], limit: int) -> None:
            """Gate the posts at these indices until `limit` have passed."""
            batch = self.order[indices]
            kept = {post.id: post for post in admit(batch, limit)}
            for index, post in zip(indices, batch["id"].tolist(), strict=True):
                if not limit:
                    break
                limit -= post in kept
                if post in kept and not (is_repeat and is_repeat(kept[post])):
                    passed[index] = kept[post]
                else:
                    self.done[index] = True
                    self.rejected.append(post)

        size = gate.batch_size(room)
        indices = select(size)
        check(indices, room + 1)
        while self.rejected:
            indices = select(room + 1)
            if passed.keys() >= set(indices):
                break
            unknown = [index for index in select(size) if index not in passed]
            check(unknown, len(unknown))
            size = gate.next_batch_size(size)
        self.done[indices[:room]] = True
        return [passed[index] for index in indices[:room]], len(indices) > room
