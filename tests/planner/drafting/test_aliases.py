import json
from dataclasses import replace

import pytest

from planner.drafting.aliases import Aliases
from planner.planning import make_plan
from planner.scene.actors import Actor
from planner.scene.level import Level
from tests.level import whole_scene
from tests.planner.asking import LOCAL, intent, raw
from tests.provider_stub import ProviderStub

LONG = "StaticMeshActor_UAID_F4A475FF15A3736A02_1961928692"


@pytest.fixture
def plan(settings):
    def plan(prompt, answer):
        scene = whole_scene()
        scene.level.put(replace(scene.level.find("Bench")[0], name=LONG, label="Anvil"))
        with ProviderStub() as stub:
            settings.LOCAL_BASE_URL = stub.url
            stub.say(answer)
            return make_plan(intent(prompt, scene), LOCAL), json.dumps(stub.requests[0].body)

    return plan


def test_a_model_reads_and_writes_an_alias_and_the_editor_gets_the_name(plan):
    made, sent = plan("mark the anvil", {"actions": [raw("addActorTag", "@1", tag="Hot")]})
    assert made.plan.actions[0].params.actor_names == (LONG,)
    assert ("@1" in sent, "UAID" in sent) == (True, False)


def test_people_read_labels(plan):
    made, _ = plan("mark the anvil", {"actions": [], "reply": "Do you mean @1, or @12?"})
    assert made.reply == "Do you mean Anvil, or @12?"


def test_text_that_looks_like_an_alias_stays_text_if_the_request_has_it(plan):
    made, _ = plan("call the anvil @1", {"actions": [raw("renameActor", "§1", label="@1")]})
    assert made.plan.actions[0].params.label == "@1"


@pytest.mark.parametrize(
    ("actor", "asked", "alias"),
    [
        (Actor(LONG), "", "StaticMeshActor@1x"),
        (Actor(LONG, "Anvil"), "", "@1"),
        (Actor(LONG, "Anvil"), f"move {LONG.lower()}", LONG),
        (Actor("SM_Castle_Wall_Corner_Broken_03"), "", "SM_Castle_Wall_Corner_Broken_03"),
        (Actor("StaticMeshActor_18", "Anvil"), "", "StaticMeshActor_18"),
    ],
)
def test_an_alias_loses_no_meaning_and_takes_no_other_actors_label(actor, asked, alias):
    aliases = Aliases(Level([actor, Actor("Other", "StaticMeshActor@1")]), asked)
    assert aliases.shortened(f"{actor.name} floats.") == f"{alias} floats."
    assert aliases.restored({"names": [alias]}) == {"names": [actor.name]}
