"""Finds the cheapest sequence of tools for a goal, and runs it."""
