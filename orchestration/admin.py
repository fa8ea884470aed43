"""Each subpackage owns its admin pages; Django finds them here."""

import orchestration.agents.admin
import orchestration.composer.admin  # noqa: F401
