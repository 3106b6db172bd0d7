"""Accounts to follow."""
