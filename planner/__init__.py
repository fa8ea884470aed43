"""Turns a request in plain words into a validated plan."""
