"""The HTTP calls for profiles, follows, blocks and mutes."""
