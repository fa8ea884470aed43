"""Editors that register their level with Callboard, and the built-in sandbox."""
