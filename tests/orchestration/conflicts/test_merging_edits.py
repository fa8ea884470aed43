import pytest

from sessions_app.gate.models import Session
from tests.orchestration.conflicts.proposing import lift, proposal
from tests.plugin import edit

SPOT = {"x": 9000, "y": 9000, "z": 0}


def put(actor, **place):
    return {"command": "layout.placeAt", "params": {"actorNames": [actor], **SPOT | place}}


def spawn(**place):
    params = {"actorClass": "StaticMeshActor", "location": SPOT | place}
    return {"command": "scene.createActor", "params": params}


def tag(actor, name):
    return edit("addActorTag", names=[actor], tag=name)


def above(actor, anchor):
    params = {"actorNames": [actor], "anchor": anchor, "z": 200}
    return {"command": "layout.placeAt", "params": params}


@pytest.fixture
def merge(resolve):
    def merge(first, second):
        a, b = proposal("a", 0.9, actions=first), proposal("b", 0.5, actions=second)
        return resolve(a, b, strategy="merge")

    return merge


@pytest.fixture
def crate(api):
    """The unique name of the actor that is labelled Crate_03."""
    actors = api.get("/v1/editors/sandbox/level").json()["actors"]
    return next(actor["name"] for actor in actors if actor.get("label") == "Crate_03")


def test_a_label_and_a_name_are_one_actor(merge, crate):
    result = merge([lift(10, "Crate_03")], [lift(70, crate)])
    assert result["needs_review"]
    assert "a and b both change the location of Crate_03." in result["explanation"]


def test_one_edit_in_two_spellings_is_made_once(merge, crate):
    result = merge([lift(10, "Crate_03")], [lift(4, crate), lift(6, crate)])
    assert result["winning_proposal"]["proposed_design"]["actions"] == [lift(10, "Crate_03")]
    assert not result["needs_review"]


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ([put("Bench")], [put("Table")], "put Bench and Table in the same space"),
        ([put("Bench")], [spawn()], "in the same space"),
        ([above("Bench", "Table")], [lift(50, "Table")], "both use Table"),
        ([lift(50, "Table")], [above("Bench", "Table")], "both use Table"),
        ([tag("Bench", "x")], [edit("deleteActor", names=["Bench"])], "deleting Bench"),
        ([lift(10)], [lift(5), lift(5), lift(1, "Table")], "both change the location of Bench"),
    ],
)
def test_edits_clash_on_what_they_touch(merge, first, second, reason):
    [clash] = merge(first, second)["clashes"]
    assert reason in clash["reasons"][0]


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ([lift(10)], [tag("Bench", "x")]),
        ([tag("Bench", "x")], [tag("Bench", "y")]),
        ([spawn()], [spawn(x=-9000)]),
        ([put("Bench")], [put("Table", z=5000)]),
    ],
)
def test_edits_of_other_values_and_other_places_are_joined(merge, first, second):
    result = merge(first, second)
    assert result["winning_proposal"]["proposed_design"]["actions"] == first + second
    assert result["session_status"] == "awaiting_approval"


def test_each_proposal_goes_on_editing_its_own_new_actor(merge):
    result = merge([spawn(), tag("new:1", "x")], [spawn(x=-9000), tag("new:1", "y")])
    actions = Session.objects.get(pk=result["session_id"]).plan.all_actions
    assert [action.params.names() for action in actions[1::2]] == [("new:1",), ("new:2",)]


@pytest.mark.parametrize(("apart", "clashes"), [(80, True), (100, False)])
def test_boxes_clash_if_they_overlap_and_not_if_they_touch(merge, apart, clashes):
    def cube(x):
        params = {"actorClass": "StaticMeshActor", "meshPath": "/Engine/BasicShapes/Cube.Cube"}
        return {"command": "scene.spawnActor", "params": params | {"location": SPOT | {"x": x}}}

    assert merge([cube(9000)], [cube(9000 + apart)])["needs_review"] == clashes
