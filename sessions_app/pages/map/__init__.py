"""The level, seen from above."""
