"""The moderators' console. Importing a screen registers it."""

from moderation.admin import accounts, cases, inspector, log, posts

__all__ = ["accounts", "cases", "inspector", "log", "posts"]
