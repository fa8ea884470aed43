"""Tags, folders and labels."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field, StringConstraints

from planner.scene.actors import Actor
from planner.scene.commands.base import ActorCommand, Targeted, Tier, earlier
from planner.scene.level import Level
from planner.wire.shapes import Text

# The engine's names hold 1,023 characters; a longer one stops the editor.
Name = Annotated[Text, Field(max_length=1023)]


class AddTag(ActorCommand):
    """Add a tag to each actor that lacks it."""

    name = "scene.addActorTag"
    verb = "Tag"

    tag: Name

    def edit(self, actor: Actor, level: Level) -> Actor:
        if actor.tags is None or actor.has_tag(self.tag):
            return actor
        return replace(actor, tags=(*actor.tags, self.tag))

    def undo(self, actor: Actor) -> list[Targeted]:
        earlier(actor.tags, actor, "list of tags")
        had_it = actor.has_tag(self.tag)
        return [] if had_it else [RemoveTag(actor_names=(actor.name,), tag=self.tag)]

    def sentence(self, subject: str) -> str:
        return f'Tag {subject} "{self.tag}"'


class RemoveTag(ActorCommand):
    """Take a tag off each actor that has it."""

    name = "scene.removeActorTag"
    tier = Tier.EXTENDED
    verb = "Untag"

    tag: Name

    def edit(self, actor: Actor, level: Level) -> Actor:
        if actor.tags is None:
            return actor
        return replace(actor, tags=tuple(tag for tag in actor.tags if not self._matches(tag)))

    def undo(self, actor: Actor) -> list[Targeted]:
        tags = earlier(actor.tags, actor, "list of tags")
        return [AddTag(actor_names=(actor.name,), tag=tag) for tag in tags if self._matches(tag)]

    def _matches(self, tag: str) -> bool:
        return tag.casefold() == self.tag.casefold()

    def sentence(self, subject: str) -> str:
        return f'Remove the tag "{self.tag}" from {subject}'


class SetFolder(ActorCommand):
    """File actors in a folder of the Outliner."""

    name = "scene.setActorFolder"
    verb = "Refile"

    folder_path: Annotated[str, StringConstraints(strip_whitespace=True, max_length=1023)]
    """Such as Props/Barrels. Empty means the root."""

    def edit(self, actor: Actor, level: Level) -> Actor:
        return replace(actor, folder=self.folder_path)

    def undo(self, actor: Actor) -> list[Targeted]:
        folder = earlier(actor.folder, actor, "folder")
        return [SetFolder(actor_names=(actor.name,), folder_path=folder)]

    def sentence(self, subject: str) -> str:
        place = f'the folder "{self.folder_path}"' if self.folder_path else "the Outliner's root"
        return f"File {subject} in {place}"


class Rename(ActorCommand):
    """Set the label that the Outliner shows."""

    name = "scene.renameActor"
    tier = Tier.EXTENDED
    verb = "Rename"

    label: Name

    def edit(self, actor: Actor, level: Level) -> Actor:
        return replace(actor, label=self.label)

    def undo(self, actor: Actor) -> list[Targeted]:
        return [_old_label(actor)]

    def sentence(self, subject: str) -> str:
        return f'Rename {subject} to "{self.label}"'


class AddLabelPrefix(ActorCommand):
    """Put text before each label that does not start with it, with no separator."""

    name = "scene.addActorLabelPrefix"
    verb = "Rename"

    prefix: Name

    def edit(self, actor: Actor, level: Level) -> Actor:
        if actor.title.casefold().startswith(self.prefix.casefold()):
            return actor
        return replace(actor, label=self.prefix + actor.title)

    def undo(self, actor: Actor) -> list[Targeted]:
        return [_old_label(actor)]

    def sentence(self, subject: str) -> str:
        return f'Prefix the label of {subject} with "{self.prefix}"'


def _old_label(actor: Actor) -> Rename:
    return Rename(actor_names=(actor.name,), label=earlier(actor.label, actor, "label"))
