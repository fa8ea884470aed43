"""Where Celery finds this app's tasks."""

from planner.providers.dispatch import ask_model

__all__ = ["ask_model"]
