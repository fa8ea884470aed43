"""Commands for the editor's own view. They change no actor, so they need no approval."""

from planner.scene.commands.base import Effects, Targeted, Tier
from planner.scene.level import Level


class _View(Targeted):
    tier = Tier.EXTENDED
    in_prompt = False
    harmless = True

    def effects(self) -> Effects:
        return Effects()

    def apply(self, level: Level) -> None:
        level.resolve(self.names() if level.complete else ())


class Select(_View):
    """Make these actors the editor's selection."""

    name = "editor.select"
    verb = "Select"

    def sentence(self, subject: str) -> str:
        return f"Select {subject}"


class Focus(_View):
    """Point the editor's camera at these actors."""

    name = "editor.focus"
    verb = "Look at"

    def sentence(self, subject: str) -> str:
        return f"Look at {subject}"
