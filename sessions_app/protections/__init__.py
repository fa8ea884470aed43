"""Actors and places that no plan may change."""
