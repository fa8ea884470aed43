"""Hands approved actions to editors, and takes what they report."""
