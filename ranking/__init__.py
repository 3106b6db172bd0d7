"""Ordering a feed by what its viewer is likely to engage with."""
