"""Each subpackage owns its admin pages; Django finds them here."""

import orchestration.agents.admin
import orchestration.composer.admin
import orchestration.conflicts.admin  # noqa: F401
