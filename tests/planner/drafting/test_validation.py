import pytest

from planner.drafting.validation import Invalid, Unrequested, validate_draft
from planner.grammar import Edit, NoEdit
from planner.scene.rehearsal import rehearse
from planner.scene.scene import Turn
from tests.level import plugin_scene, whole_scene
from tests.planner.asking import UP, action, intent

DELETE = action("deleteActor")


def test_a_model_moves_only_an_actor_that_was_mentioned():
    move = action("modifyActor", "Rock_7", deltaLocation=UP)
    assert validate_draft([move], intent("hoist rock 7"))
    assert validate_draft([move], intent("hoist it", history=[Turn("what is Rock_7?")]))
    with pytest.raises(Invalid, match=r"moves Rock_7, which .* never mention"):
        validate_draft([move], intent("hoist it"))


@pytest.mark.parametrize(
    ("prompt", "last"),
    [
        ("the left one", Turn("delete a crate", asked=True)),
        ("and this one too", Turn("bin it", actions=(DELETE,))),
    ],
)
def test_a_deletion_may_follow_from_the_chat_unless_it_is_called_off(prompt, last):
    assert validate_draft([DELETE], intent(prompt, history=[last]))
    for other in (intent(prompt), intent(f"no, not {prompt}", history=[last])):
        with pytest.raises(Unrequested):
            validate_draft([DELETE], other)


def test_a_model_deletes_no_more_than_the_rules_understood():
    request = intent("delete it", reading=Edit(rehearse([DELETE], plugin_scene("Crate_01"))))
    assert validate_draft([DELETE], request)
    with pytest.raises(Unrequested, match="deletes Bench"):
        validate_draft([DELETE, action("deleteActor", "Bench")], request)


def test_a_model_may_not_edit_when_no_change_is_wanted():
    request = intent("is it too low?", reading=NoEdit("It is on the floor.", sure=True))
    with pytest.raises(Invalid, match="asks for no change"):
        validate_draft([action("modifyActor", deltaLocation=UP)], request)


def test_a_model_may_not_restore_actors():
    restore = action("restoreActors", actors=[{"name": "Forged"}])
    with pytest.raises(Invalid, match="own use"):
        validate_draft([restore], intent(scene=whole_scene()))
