import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.modes import Mode
from planner.scene.commands import CreateActor, Delete, Duplicate, Risk
from planner.scene.plan import Action, Step
from sessions_app.gate.policy import Limits, change_units, judge, needs_approval
from tests.level import plugin_scene
from tests.plugin import edit, rocks

LIMITS = Limits(50, 10, 50, 20, 5, 120)


def ruling(*actions):
    return judge([Step(Action.model_validate(a)) for a in actions], plugin_scene(), LIMITS)


def spawn(count, actor_class="PointLight"):
    return edit("createActor", names=(), actorClass=actor_class, count=count)


def test_spawns_are_counted_over_the_whole_plan():
    cut = ruling(spawn(30), spawn(30), spawn(1))
    assert [action.params.count for action in cut.actions] == [30, 20]


def test_deletes_are_counted_over_the_whole_plan():
    assert ruling(*(edit("deleteActor", names=[name]) for name in rocks(20))).denial is None
    assert "21 actors" in ruling(*(edit("deleteActor", names=[n]) for n in rocks(21))).denial


def test_a_delete_of_an_unnamed_selection_is_denied():
    assert "must name" in ruling(edit("deleteActor", names=(), target="selection")).denial


@pytest.mark.parametrize(
    ("action", "risk"),
    [
        (spawn(10), "low"),
        (spawn(11), "medium"),
        (spawn(1, "/Script/Engine.PointLight"), "low"),
        (spawn(1, "BP_Boss"), "high"),
        (spawn(1, "/Game/Traps.PointLight"), "high"),
        (edit("duplicateActors", count=6), "medium"),
        (edit("deleteActor"), "high"),
        (edit("addActorTag", risk="high", tag="A"), "high"),
        (edit("setComponentStaticMesh", componentName="M", meshPath="/Game/A"), "low"),
        (edit("setComponentStaticMesh", componentName="M", meshPath="/Temp/A"), "high"),
        (edit("setComponentStaticMesh", componentName="M", meshPath="/Game/../A"), "high"),
    ],
)
def test_the_policy_raises_risk_and_never_lowers_it(action, risk):
    assert ruling(action).actions[0].risk == risk


def test_an_unlisted_class_is_capped_too():
    assert ruling(spawn(80, "BP_Boss")).actions[0].params.count == 50


def test_a_value_outside_the_editors_range_is_clamped_and_held():
    (action,) = ruling(edit("setFogDensity", density=9)).actions
    assert (action.params.density, action.risk) == (5, "medium")


NAMES = st.builds(lambda a, n: rocks(90)[a : a + n], st.integers(0, 60), st.integers(1, 30))
ACTIONS = st.one_of(
    st.builds(spawn, st.integers(1, 70)),
    st.builds(
        lambda names, n: edit("duplicateActors", names=names, count=n), NAMES, st.integers(1, 20)
    ),
    st.builds(
        lambda n: edit("duplicateActors", names=(), target="selection", count=n), st.integers(1, 20)
    ),
    st.builds(lambda names: edit("deleteActor", names=names), NAMES),
    st.builds(lambda names: edit("addActorTag", names=names, tag="A"), NAMES),
)


@given(st.lists(ACTIONS, min_size=1, max_size=5))
def test_no_plan_that_passes_exceeds_a_limit(actions):
    result = ruling(*actions)
    passed = [] if result.denial else [action.params for action in result.actions]
    assert sum(change_units(command.effects(), LIMITS) for command in passed) <= 120
    assert sum(c.count for c in passed if isinstance(c, CreateActor)) <= 50
    assert all(c.count <= 10 for c in passed if isinstance(c, Duplicate))
    assert len({name for c in passed for name in c.names()}) <= 50
    assert len({name for c in passed if isinstance(c, Delete) for name in c.names()}) <= 20
    if passed and passed != [Action.model_validate(action).params for action in actions]:
        assert result.caps
        assert all(needs_approval(action, Mode.AGENT) for action in result.actions)
    assert all(a.risk is Risk.HIGH for a in result.actions if isinstance(a.params, Delete))
