"""The editor's subsystems and function libraries."""

import math

from . import _actors
from ._objects import Class, Object, ScopedEditorTransaction, python_type, undo
from ._state import Guarded, engine_call, state
from ._values import Array, Box, HitResult, LightUnits, Rotator, Vector


@engine_call
def get_editor_subsystem(subsystem):
    return python_type(subsystem)()


class EditorSubsystem(Object):
    pass


class EditorActorSubsystem(EditorSubsystem):
    """During Play in Editor it sees nothing and does nothing."""

    def _spawn(self, actor_class, location, rotation):
        if state.playing or not issubclass(actor_class._type, _actors.Actor):
            return None
        parts = actor_class._parts
        actor = _actors.add(actor_class, components={name: kind for name, kind, _ in parts})
        for index, (_, _, values) in enumerate(parts):
            actor._components[index]._values = dict(values)
        actor._root._set("relative_location", location)
        actor._root._set("relative_rotation", rotation or Rotator())
        if "intensity_units" in actor._root._values:
            actor._root._set("intensity_units", LightUnits[state.light_units])
            actor._root._set("intensity", 5000.0 if state.light_units == "UNITLESS" else 8.0)
        state.selection = [actor]
        return actor

    def set_actor_transform(self, actor, world_transform):
        if actor._locked:
            return False
        actor._root._put(world_transform)
        actor._editor_moves += 1
        actor._edited()
        return True

    def get_all_level_actors(self):
        listed = (actor for actor in state.actors if actor._listed and not state.playing)
        return Array.cast(_actors.Actor, listed)

    def get_selected_level_actors(self):
        return Array.cast(_actors.Actor, [] if state.playing else state.selection)

    def set_selected_level_actors(self, actors_to_select):
        state.selection = [actor for actor in actors_to_select if actor._alive]

    def spawn_actor_from_class(self, actor_class, location, rotation=None, transient=False):
        if not isinstance(actor_class, Class):
            actor_class = Class._of(actor_class)
        return self._spawn(actor_class, location, rotation)

    def duplicate_actor(self, actor_to_duplicate, to_world=None, offset=None):
        if isinstance(to_world, Vector):
            raise TypeError("Cannot nativize 'Vector' as 'ToWorld' (ObjectProperty)")
        if state.playing or not actor_to_duplicate._alive:
            return None
        twin = _actors.duplicate(actor_to_duplicate)
        twin._move(translation=twin._root._world().translation + (offset or Vector()))
        state.selection = [twin]
        return twin

    def destroy_actor(self, actor_to_destroy):
        if state.playing or not actor_to_destroy._alive:
            return False
        _actors.destroy(actor_to_destroy)
        return True


class LevelEditorSubsystem(EditorSubsystem):
    def is_in_play_in_editor(self):
        return state.playing

    def editor_invalidate_viewports(self):
        state.redraws += 1

    def get_current_level(self):
        return state.current_level

    def set_current_level_by_name(self, level_name):
        state.current_level = state.world._levels.get(str(level_name), state.current_level)
        return str(level_name) in state.world._levels


class UnrealEditorSubsystem(EditorSubsystem):
    def get_editor_world(self):
        return None if state.playing else state.world

    def get_level_viewport_camera_info(self):
        return state.camera

    def set_level_viewport_camera_info(self, camera_location, camera_rotation):
        state.camera = camera_location, camera_rotation


class GameplayStatics(Guarded):
    @classmethod
    def get_all_actors_of_class(cls, world_context_object, actor_class):
        found = (actor for actor in state.present if isinstance(actor, python_type(actor_class)))
        return Array.cast(_actors.Actor, sorted(found, key=lambda actor: actor._serial))

    @classmethod
    def get_actor_array_bounds(cls, actors, only_colliding_components):
        return Box._around(
            c for actor in actors for c in actor._box()._corners()
        )._centre_and_extent()


class AutomationEditorTask(Object):
    def is_valid_task(self):
        return True


class AutomationLibrary(Guarded):
    @classmethod
    def take_high_res_screenshot(cls, res_x, res_y, filename):
        state.screenshots.append((filename, res_x, res_y))
        return AutomationEditorTask()


class SystemLibrary(Guarded):
    @classmethod
    def is_valid(cls, object):  # noqa: A002
        return object is not None and object._alive

    @classmethod
    def get_engine_version(cls):
        return "5.6.0-0+++StandIn"

    @classmethod
    def get_console_variable_float_value(cls, variable_name):
        return {"r.DefaultFeature.AutoExposure.Bias": 1.0}.get(variable_name, 0.0)

    @classmethod
    def get_component_bounds(cls, component):
        centre, extent = component._box()._centre_and_extent()
        return centre, extent, math.hypot(*extent.to_tuple())

    @classmethod
    def begin_transaction(cls, context, description, primary_object):
        ScopedEditorTransaction(description).__enter__()
        return len(state.transactions) - 1

    @classmethod
    def end_transaction(cls):
        state.transactions[-1].__exit__(None, None, None)
        return len(state.transactions) + 1

    @classmethod
    def cancel_transaction(cls, index):
        state.transactions.clear()

    @classmethod
    def line_trace_single_by_profile(
        cls,
        world_context_object,
        start,
        end,
        profile_name,
        trace_complex,
        actors_to_ignore,
        draw_debug_type,
    ):
        """Straight down only."""
        tops = ((a._height_at(start.x, start.y), a) for a in state.present - {*actors_to_ignore})
        hits = [(z, actor) for z, actor in tops if z is not None and end.z <= z <= start.z]
        if not hits:
            return None
        (height, actor), hit = max(hits, key=lambda found: found[0]), HitResult()
        hit._parts[5], hit._parts[9] = Vector(start.x, start.y, height), actor
        return hit

    @classmethod
    def get_command_line(cls):
        return state.command_line

    @classmethod
    def launch_url(cls, url):
        state.opened_urls.append(url)

    @classmethod
    def execute_console_command(cls, world_context_object, command, specific_player=None):
        if command.upper() == "TRANSACTION UNDO":
            undo()


class Paths(Guarded):
    """The engine gives paths from its own folder, which is not the working directory."""

    _FROM_ENGINE = "../../../Project"

    @classmethod
    def get_project_file_path(cls):
        return f"{cls._FROM_ENGINE}/{state.project_file.name}"

    @classmethod
    def project_dir(cls):
        return f"{cls._FROM_ENGINE}/"

    @classmethod
    def project_saved_dir(cls):
        return f"{cls._FROM_ENGINE}/Saved/"

    @classmethod
    def convert_relative_path_to_full(cls, path, base_path=""):
        return path.replace(cls._FROM_ENGINE, state.project_file.parent.as_posix(), 1)
