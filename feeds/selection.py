"""What a walk of a feed hands over to be hydrated."""

from dataclasses import dataclass, field

from feeds.cursors import Bookmark, Checkpoint, Position
from posts.sightings import Sighting
from ranking.funnel import Explanation


@dataclass(slots=True)
class Selection:
    sightings: list[Sighting]
    next: Position | Bookmark | None
    checkpoint: Checkpoint
    ranked: bool = False
    explanations: list[Explanation] = field(default_factory=list)
