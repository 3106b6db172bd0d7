"""The posts and tags that many different accounts engage with now."""
