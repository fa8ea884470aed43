"""Registered agents, and the envelope in which they and Callboard call each other."""
