from django.dispatch import Signal

mood_changed = Signal()
"""Sent with `avatar`, after the commit of an intent that changed its state."""
