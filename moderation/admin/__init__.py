"""The moderators' console. Importing a screen's module registers the screen."""

from moderation.admin import inspector, screens

__all__ = ["inspector", "screens"]
