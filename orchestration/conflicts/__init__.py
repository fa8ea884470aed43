"""Chooses between proposals for one element."""
