"""Edits to one component of each target."""

import math
from dataclasses import replace
from typing import Annotated, Self

from pydantic import Field, model_validator

from planner.scene.actors import Actor, Component, Placement, asset_name
from planner.scene.catalogue import Catalogue
from planner.scene.commands.base import ActorCommand, earlier, loaded
from planner.scene.commands.transforms import Transform, joined
from planner.scene.level import CannotApply, Level
from planner.wire.shapes import Flag, Integer, Text


class ComponentCommand(ActorCommand):
    component_name: Text
    """The component's object name, such as StaticMeshComponent0."""

    def component_of(self, actor: Actor) -> Component:
        if component := actor.component(self.component_name):
            return component
        if actor.whole:
            raise CannotApply(f"{actor.title} has no component called {self.component_name}.")
        return Component(self.component_name)

    def changed_for(self, actor: Actor, **values: object) -> Self:
        return self.model_copy(update=values).aimed_at([actor.name])


def _having(actor: Actor, new: Component) -> Actor:
    components = actor.components or ()
    if not actor.component(new.name):
        return replace(actor, components=(*components, new))
    return replace(actor, components=tuple(new if c.name == new.name else c for c in components))


class ModifyComponent(Transform, ComponentCommand):
    """Show or hide a mesh component, or move, turn or resize it relative to its parent."""

    name = "scene.modifyComponent"
    verb = "Change a component of"

    visibility: Flag | None = None

    @model_validator(mode="after")
    def _changes_something(self) -> Self:
        # The plugin fails an edit that holds only an absolute scale, or only zeros.
        deltas = self.delta_location or self.delta_rotation or self.delta_scale
        if not deltas and self.visibility is None:
            raise ValueError("visibility or a delta that is not zero is required")
        return self

    def edit(self, actor: Actor, level: Level) -> Actor:
        component = self.component_of(actor)
        if self.visibility is not None:
            if actor.whole and component.visible is None:
                raise CannotApply(f"{component.name} of {actor.title} cannot be shown or hidden.")
            component = replace(component, visible=self.visibility)
        if self._is_root(actor):
            return self.transformed(_having(actor, component))
        placement = self.transformed(component.relative or Placement())
        relative = None if placement == Placement() else placement
        return _having(actor, replace(component, relative=relative))

    def opposite(self, actor: Actor) -> Self:
        component, back = self.component_of(actor), self.reversed_for(actor)
        if self.visibility is not None:
            # The stock plugin does not send visibility, but whoever hides a thing was seeing it.
            was = not self.visibility if component.visible is None else component.visible
            back = back.changed_for(actor, visibility=was)
        if self.scale is not None:
            placement = actor if self._is_root(actor) else component.relative or Placement()
            scale = earlier(placement.scale if actor.whole else None, actor, "component scale")
            back = back.changed_for(actor, scale=scale)
        return back

    def _is_root(self, actor: Actor) -> bool:
        """The first component carries the actor's own transform."""
        root = actor.components[0] if actor.components else None
        return root is not None and root is actor.component(self.component_name)

    def distances(self, level: Level) -> dict[str, float]:
        return dict.fromkeys(self.names(), math.hypot(*self.delta_location or ()))

    def sentence(self, subject: str) -> str:
        part = f"{self.component_name} of {subject}"
        phrases = self.phrases(part, in_world=False)
        if self.visibility is not None:
            phrases.append(f"{'show' if self.visibility else 'hide'} {'it' if phrases else part}")
        return joined(phrases)


class SetMaterial(ComponentCommand):
    """Put a material in one slot of a mesh component."""

    name = "scene.setComponentMaterial"
    verb = "Change the material of"
    noun = "material"

    material_path: Text
    """Such as /Game/Materials/M_Mud.M_Mud."""
    material_slot: Annotated[Integer, Field(ge=0, le=32)] = 0

    def assets(self) -> tuple[str, ...]:
        return (self.material_path,)

    def spelt(self, catalogue: Catalogue) -> Self:
        return self.model_copy(update={"material_path": catalogue.material(self.material_path)})

    def edit(self, actor: Actor, level: Level) -> Actor:
        component, slot = self.component_of(actor), self.material_slot
        materials = list(component.materials or ())
        if actor.whole and slot >= len(materials):
            raise CannotApply(f"{component.name} of {actor.title} has no material slot {slot}.")
        materials += [""] * (slot + 1 - len(materials))
        materials[slot] = loaded(self.material_path, "material", level)
        return _having(actor, replace(component, materials=tuple(materials)))

    def sentence(self, subject: str) -> str:
        place = f"{self.component_name}, slot {self.material_slot}"
        return f"Give {subject} the material {asset_name(self.material_path)} ({place})"


class SetMesh(ComponentCommand):
    """Replace the mesh of a static mesh component."""

    name = "scene.setComponentStaticMesh"
    verb = "Change the mesh of"
    noun = "mesh"

    mesh_path: Text
    """Such as /Game/Props/SM_Crate.SM_Crate."""

    def assets(self) -> tuple[str, ...]:
        return (self.mesh_path,)

    def spelt(self, catalogue: Catalogue) -> Self:
        return self.model_copy(update={"mesh_path": catalogue.mesh(self.mesh_path)})

    def edit(self, actor: Actor, level: Level) -> Actor:
        component = self.component_of(actor)
        if actor.whole and not component.is_mesh:
            raise CannotApply(f"{component.name} of {actor.title} is not a static mesh component.")
        path = loaded(self.mesh_path, "mesh", level)
        return _having(actor, replace(component, mesh=path))

    def sentence(self, subject: str) -> str:
        return f"Give {subject} the mesh {asset_name(self.mesh_path)} ({self.component_name})"
