"""The editor's subsystems and function libraries."""

from . import _actors
from ._objects import Class, Object, python_type, undo
from ._state import Guarded, engine_call, state
from ._values import Array, Rotator, Vector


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
        actor = _actors.add(actor_class)
        actor._root._set("relative_location", location)
        actor._root._set("relative_rotation", rotation or Rotator())
        state.selection = [actor]
        return actor

    def get_all_level_actors(self):
        return Array.cast(_actors.Actor, [] if state.playing else state.actors)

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
        location = twin._root._get("relative_location") + (offset or Vector())
        twin._root._set("relative_location", location)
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


class UnrealEditorSubsystem(EditorSubsystem):
    def get_editor_world(self):
        return None if state.playing else state.world


class SystemLibrary(Guarded):
    @classmethod
    def is_valid(cls, object):  # noqa: A002
        return object is not None and object._alive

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
