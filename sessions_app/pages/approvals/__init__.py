"""The queue of sessions, and a session's own page."""
