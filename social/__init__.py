"""The edges between accounts: follows, requests, blocks and mutes."""
