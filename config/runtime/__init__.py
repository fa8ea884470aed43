"""The one-process runtime: Daphne, Celery workers and beat, joined in memory."""
