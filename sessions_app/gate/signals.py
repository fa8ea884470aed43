from django.dispatch import Signal

session_changed = Signal()
"""`session` began or changed, and `decision` is where it stands. Sent after the commit."""
