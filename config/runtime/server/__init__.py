"""Daphne, and what joins it to the views and to open pages."""
