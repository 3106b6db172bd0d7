"""Accounts, and the tokens and keys that authenticate their requests."""
