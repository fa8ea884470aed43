"""Celery's workers and beat as threads, and the broker of a single process."""
