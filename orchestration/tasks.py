"""Each subpackage owns its tasks; Celery finds them here."""

import orchestration.agents.tasks
import orchestration.composer.tasks  # noqa: F401
