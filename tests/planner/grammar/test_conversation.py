"""Answers, corrections, "it" and offers."""

from dataclasses import replace

import pytest

from planner.grammar import NoEdit, NotUnderstood, Question, complete
from tests.planner.grammar.designer import YARD, Designer, in_the_yard


def level_after(conversation, selection):
    designer = in_the_yard(*selection.split())
    designer.says(conversation)
    return designer.level


@pytest.mark.parametrize(
    ("selection", "conversation", "plain"),
    [
        ("", "move Bench up 100 // a bit more // 50", "move Bench up 150"),
        ("Bench", "move Table // up 50", "move Table up 50"),
        ("", "raise the crate 10 // the Crate_02 one", "raise Crate_02 10"),
        ("", "attach Lantern // Bench", "attach Lantern to Bench"),
        ("Bench Table", "put these in a circle // 5 m", "put these in a circle of radius 5 m"),
        ("Bench", "add a light above it // point light", "add a point light above it"),
        ("Bench", "set scale 2,1,1 // make the X 2.4 instead", "set scale to 2.4, 1, 1"),
        ("Bench", "up 100 // no, 50", "up 50"),
        ("Bench", "move it up // bake it // left 20", "left 20"),
        ("Statue", "add a cube // rename it to Base", "add a cube named Base"),
        ("", "add a point light // twice as bright", "add a point light with intensity 16"),
        ("", "add a sphere at 5, 8, 0 // move the sphere up 50", "add a sphere at 5, 8, 50"),
        (
            "",
            "raise Bench 5 and tag it Loot // do all of that to Crate_03",
            "raise Bench and Crate_03 5 and tag them Loot",
        ),
        (
            "",
            "spawn a cube named Base at 100,0,0 then put Bench 2 m above Base",
            "spawn a cube named Base at 100,0,0 // move Bench to 100, 0, 200",
        ),
        (
            "",
            "duplicate Bench 2 times and tag them Copy",
            "duplicate Bench 2 times // tag Bench_01 and Bench_02 Copy",
        ),
    ],
)
def test_it_comes_to_what_the_plain_request_does(selection, conversation, plain):
    assert level_after(conversation, selection) == level_after(plain, selection) != YARD


@pytest.mark.parametrize("prompt", ["move Bench up", "delete the crate", "add a light at 0, 0, 9"])
def test_each_likely_answer_completes_the_edit(prompt):
    choices = in_the_yard().says(prompt).choices
    assert choices
    assert all(level_after(f"{prompt} // {choice}", "") != YARD for choice in choices)


@pytest.mark.parametrize(
    "prompt",
    [
        "lock Bench and raise Table 10",
        "attach Barrel_01 to the canvas",
        "raise Bench 1 // turn Bench 2 // do all of that to Crate_03",
    ],
)
def test_a_part_of_a_request_is_not_done(prompt):
    designer = in_the_yard()
    assert isinstance(designer.says(prompt), Question | NotUnderstood)
    assert designer.effect == {}


def test_it_in_an_offer_is_the_actor_that_the_ignored_words_named():
    designer = in_the_yard("Bench")
    reading = designer.says("Sam may have mentioned Barrel_03 to you, drop it by 45")
    assert (reading.offer, designer.effect) == ("Barrel_03: drop it by 45", {})
    assert reading.ignored == "Sam may have mentioned Barrel_03 to you"
    designer.says("yes")
    assert [*designer.effect] == ["Barrel_03"]


def test_a_list_is_one_plan():
    designer = Designer()
    designer.says("Notes:\n- lower Barrel_02 by 20\n- delete Crate_04\n- tag Fence_01 Low")
    assert {*designer.effect} == {"Barrel_02", "Crate_04", "Fence_01"}


@pytest.mark.parametrize(
    ("prompt", "held_as"),
    [
        ("raise it 50. Actually, never mind", "a retraction"),
        ("raise it 50, but not yet", "a retraction"),
        ("raise it 50, do it tomorrow", "a plan for later"),
        ("if it clips, raise it 50", "a condition"),
        ("the ticket reads: raise it 50", "a report"),
    ],
)
def test_an_order_that_is_withheld_is_not_offered(prompt, held_as):
    reading = Designer("Bench").says(prompt)
    assert (type(reading), reading.held_as) == (NoEdit, held_as)


def test_half_of_a_job_is_not_offered():
    reading = Designer("Bench").says("move it up 50 and bake it")
    assert (type(reading), reading.offer) == (NotUnderstood, "")
    assert reading.choices == ("move it up 50",)


def test_the_nearest_sentences_work_on_this_level():
    choices = in_the_yard().says("fold Bench up neatly").choices
    assert len(choices) == 3
    assert all(not isinstance(in_the_yard().says(each), NotUnderstood) for each in choices)


@pytest.mark.parametrize(
    ("typed", "completion"),
    [
        ("move Market S", "move Market Stall"),
        ("give Bench m_go", "give Bench M_Gold"),
        ("turn Bench ", "turn Bench 90 clockwise"),
    ],
)
def test_actors_assets_and_sentences_are_completed(typed, completion):
    assert completion in complete(typed, in_the_yard().scene())


def relabelled(**labels):
    level = YARD.copy()
    for old, new in labels.items():
        level.put(replace(level.labelled(old)[0], label=new))
    return in_the_yard("Bench", level=level)


@pytest.mark.parametrize(
    "label",
    ["Zed", "K", "Cafe\u0301", "Pipe (thin)", "Large Girder 8m x 6m", "Cube - 2-Toned", "Black"],
)
def test_any_label_is_understood_unquoted(label):
    designer = relabelled(Crate_01=label)
    designer.says(f"move {label} up 10")
    assert [*designer.effect] == [label]


def test_an_exact_label_wins_over_a_plural():
    designer = relabelled(Crate_01="Planks", Crate_02="Planks", Crate_03="Plank_Loose")
    designer.says("delete Planks")
    assert [actor.title for actor in designer.level if "Plank" in actor.title] == ["Plank_Loose"]


def test_words_mean_a_label_before_a_unique_name():
    name = YARD.labelled("Statue")[0].name
    designer = relabelled(Crate_01=name)
    designer.says(f"move {name} up 100")
    assert [*designer.effect] == [name]


def test_a_kind_takes_in_meshes_but_not_namesakes():
    designer = relabelled(Crate_01="Prop_7", Lantern="Crate_Lantern")
    designer.says("tag all the crates Loot")
    assert {*designer.effect} == {"Prop_7", *(f"Crate_0{n}" for n in range(2, 7))}


def test_a_described_set_stays_a_selector():
    (asked,) = in_the_yard().says("delete everything tagged Cover").rehearsal.requested
    assert asked.params.where.tag == "Cover"


def test_all_actors_in_the_level_are_all_of_them():
    designer = in_the_yard("Bench")
    designer.says("tag all actors in the level Audit")
    assert len(designer.effect) == len(YARD)
