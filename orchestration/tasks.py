"""Each subpackage owns its tasks; Celery finds them here."""

import orchestration.agents.tasks  # noqa: F401
