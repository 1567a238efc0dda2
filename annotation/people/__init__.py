"""Accounts, members, invitations and API tokens."""
