"""Each subpackage owns its admin pages; Django finds them here."""

import orchestration.agents.admin  # noqa: F401
