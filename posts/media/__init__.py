"""Pictures and videos, from their upload to their removal. docs/media.md has the design."""
