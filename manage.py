#!/usr/bin/env python
"""The `feedsite` command, for a checkout."""

from feedsite.cli import main

if __name__ == "__main__":
    main()
