"""Accounts, and the tokens and keys that speak for them."""
