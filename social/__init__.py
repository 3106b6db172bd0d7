"""What accounts are to each other: follows, requests, blocks and mutes."""
