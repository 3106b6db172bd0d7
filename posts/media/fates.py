"""What the state of a post means for its files."""

from enum import Enum, auto

from posts.models import MediaFile, Post


class Fate(Enum):
    SERVED = auto()
    WITHHELD = auto()
    REMOVED = auto()


def fate_of(file: MediaFile) -> Fate:
    if file.post_id is None:
        return Fate.REMOVED
    living = Post.objects.filter(id=file.post_id, deleted_at=None, author__erased_at=None)
    for taken_down_at in living.values_list("taken_down_at", flat=True):
        return Fate.WITHHELD if taken_down_at else Fate.SERVED
    return Fate.REMOVED
