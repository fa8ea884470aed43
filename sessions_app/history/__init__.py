"""Finds past requests, and shows what they came to."""
