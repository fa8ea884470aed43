"""Accounts and their roles, logging in, rate limits and HTTPS."""
