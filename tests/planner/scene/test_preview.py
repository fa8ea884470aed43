from dataclasses import replace

import pytest
from hypothesis import given, reject, settings
from hypothesis import strategies as st

from planner.scene.changes import Difference
from planner.scene.commands import COMMANDS
from planner.scene.commands.layouts import BY_PIVOT
from planner.scene.level import CannotApply
from planner.scene.plan import Action
from planner.scene.preview import applied, preview
from planner.scene.scene import Scene, Turn
from planner.scene.undo import undoing
from tests.level import LEVEL_JSON, plugin_scene, whole_scene
from tests.planner.asking import UP, action, rehearsed

SCENE = whole_scene()

number = st.integers(-99_999, 99_999).map(lambda n: n / 100)
size = st.integers(1, 400).map(lambda n: n / 100)
vec = st.fixed_dictionaries(dict.fromkeys("xyz", number))
rot = st.fixed_dictionaries(dict.fromkeys(("pitch", "yaw", "roll"), number))
factor = st.fixed_dictionaries(dict.fromkeys("xyz", size))
axis = st.sampled_from("xyz")
word = st.sampled_from(["Cover", "cover", "Crate", "Old"])
mesh = st.sampled_from(LEVEL_JSON["meshPaths"])
part = st.just("StaticMeshComponent0")
PROPS = ["Crate_01", "Crate_02", "Statue", "Bench"]
TRANSFORM = {"deltaRotation": rot, "deltaScale": vec, "scale": factor}


def edits(command, among=PROPS, fewest=1, most=4, optional=None, **required):
    names = st.lists(st.sampled_from(among), min_size=fewest, max_size=most, unique=True)
    params = st.fixed_dictionaries(required, optional=optional)
    name = command if "." in command else f"scene.{command}"
    return name, st.builds(lambda names, params: action(command, *names, **params), names, params)


def bulk(command, **values):
    actors = st.lists(st.fixed_dictionaries(values), min_size=1, max_size=3)
    return f"scene.{command}", actors.map(lambda actors: action(command, actors=actors))


EDITS = dict(
    [
        edits("modifyActor", deltaLocation=vec, optional=TRANSFORM),
        edits("createActor", actorClass=st.just("PointLight"), count=st.integers(1, 3)),
        edits("spawnActor", actorClass=st.just("StaticMeshActor"), meshPath=mesh, label=word),
        edits("deleteActor"),
        edits("duplicateActors", count=st.integers(1, 3), offset=vec),
        edits(
            "modifyComponent",
            ["BP_Door"],
            componentName=st.sampled_from(["Frame", "DoorMesh"]),
            visibility=st.booleans(),
            optional={"deltaLocation": vec, **TRANSFORM},
        ),
        edits(
            "setComponentMaterial",
            componentName=part,
            materialPath=st.sampled_from(LEVEL_JSON["materialPaths"]),
        ),
        edits("setComponentStaticMesh", componentName=part, meshPath=mesh),
        edits("addActorTag", tag=word),
        edits("removeActorTag", tag=word),
        edits("setActorFolder", folderPath=word | st.just("")),
        edits("addActorLabelPrefix", prefix=word),
        edits("renameActor", label=word),
        edits("setDirectionalLightIntensity", ["Sun"], intensity=size),
        edits("setFogDensity", ["HeightFog"], density=size),
        edits("setPostProcessExposureCompensation", ["GlobalPPV"], exposureCompensation=size),
        edits("setLight", ["Sun", "Torch_01"], color=st.sampled_from(["#ffffff", "#FF8800"])),
        bulk(
            "setActors",
            name=st.sampled_from(PROPS),
            location=vec,
            tags=st.lists(word, max_size=1),
            label=word,
        ),
        bulk("spawnActors", **{"class": st.just("StaticMeshActor")}, meshPath=mesh, folder=word),
        edits("layout.placeAt", x=number),
        edits("layout.moveLocal", offset=vec),
        edits("layout.rotateTo", yaw=number),
        edits("layout.face", toward=st.just("Table")),
        edits("layout.scaleBy", factor=factor),
        edits("layout.scaleTo", z=size),
        edits("layout.align", axis=axis),
        edits("layout.distribute", fewest=3, axis=axis),
        edits("layout.space", fewest=2, axis=axis, gap=number),
        edits("layout.stack", height=size),
        edits("layout.ring", fewest=2, radius=size),
        edits("layout.grid", fewest=2, columns=st.integers(1, 3), spacingX=number, spacingY=number),
        edits("layout.snap", step=size),
        edits("layout.swap", fewest=2, most=2),
    ]
)


def undone(actions, commands=COMMANDS):
    """Through JSON, as a stored undo goes."""
    after = applied(actions, SCENE.level)
    turn = Turn("", tuple(actions), created=tuple(after.created), changes=after.take_changes())
    after.created = []
    scene = Scene(after, commands=frozenset(commands))
    undo = [Action.model_validate(Action.of(c).dump()) for c in undoing(turn, scene)]
    return applied([Action.model_validate(a.dump()) for a in rehearsed(undo, scene)], after)


def test_every_command_is_tried():
    """Those that need shapes are undone in test_jobs.py."""
    others = {"scene.restoreActors", "editor.select", "editor.focus"}
    assert {*EDITS, *others} == {*COMMANDS, *(layout.name for layout in BY_PIVOT)}


@pytest.mark.parametrize("name", EDITS)
@settings(max_examples=8)
@given(data=st.data())
def test_an_action_and_its_inverse_restore_the_level(name, data):
    assert undone(rehearsed([data.draw(EDITS[name])], SCENE)) == SCENE.level


@pytest.mark.parametrize("name", sorted(EDITS.keys() - {"scene.removeActorTag", "scene.setActors"}))
@settings(max_examples=4)
@given(data=st.data())
def test_an_editor_without_the_bulk_commands_gets_the_same_edit_and_undo(name, data):
    edit, older = [data.draw(EDITS[name])], COMMANDS.keys() - {"scene.setActors"}
    actions = rehearsed(edit, replace(SCENE, commands=older))
    assert applied(actions, SCENE.level) == applied(rehearsed(edit, SCENE), SCENE.level)
    assert undone(actions, older) == SCENE.level


@settings(max_examples=100)
@given(st.lists(st.one_of(*EDITS.values()), min_size=2, max_size=6))
def test_a_plan_and_its_inverse_restore_the_level(actions):
    try:
        valid = rehearsed(actions, SCENE)
    except CannotApply:  # it edits what it has deleted
        reject()
    assert undone(valid) == SCENE.level


@pytest.mark.parametrize(
    ("edit", "cause"),
    [
        (action("deleteActor"), "only the editor can bring"),
        (action("duplicateActors"), "did not say what it named"),
        (action("setActorFolder", folderPath="A"), "earlier folder of Bench is not known"),
        (action("addActorLabelPrefix", prefix="A"), "this editor cannot run"),
    ],
)
def test_an_undo_is_whole_or_refused(edit, cause):
    scene = plugin_scene("Bench")
    actions = rehearsed([action("modifyActor", deltaLocation=UP), edit], scene)
    with pytest.raises(CannotApply, match=cause):
        rehearsed(map(Action.of, undoing(Turn("", tuple(actions), scene.level), scene)), scene)


def test_a_preview_gives_what_differs_and_leaves_the_level_alone():
    [change] = preview([action("modifyActor", "Crate_01", deltaLocation=UP)], SCENE.level)
    assert change.differences() == [Difference("location", "(200, 100, 0)", "(200, 100, 50)")]
    assert SCENE.level == whole_scene().level
