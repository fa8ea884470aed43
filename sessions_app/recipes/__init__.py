"""Saved edits that can be run again on other actors."""
