from django.dispatch import Signal

entry_posted = Signal()
"""A client added `entry` to a chat. Sent inside the transaction that stores it."""

chat_erasing = Signal()
"""`chat` is about to be erased. No transaction is open."""
