"""Builds requests and a model's answers, without the grammar."""

from planner.grammar import NotUnderstood
from planner.intent import Intent
from planner.providers import Choice, ProviderName
from planner.scene.plan import Action
from planner.scene.rehearsal import rehearse
from tests.level import plugin_scene

LOCAL = Choice(ProviderName("local"), "m", configured=True)
UNREAD = NotUnderstood("I did not understand that.")
UP = {"x": 0, "y": 0, "z": 50}


def intent(prompt="lift this by fifty", scene=None, reading=UNREAD, history=()):
    return Intent(prompt, scene or plugin_scene("Crate_01"), history, reading)


def raw(command, *names, risk="low", **params):
    """An action as JSON, aimed at the names or else at the selection."""
    target = {"target": "byName", "actorNames": names} if names else {"target": "selection"}
    if command in ("createActor", "spawnActor", "restoreActors", "setActors", "spawnActors"):
        target = {}
    name = command if "." in command else f"scene.{command}"
    return {"command": name, "params": target | params, "risk": risk}


def action(command, *names, **params):
    return Action.model_validate(raw(command, *names, **params))


def lift(*names, by=UP):
    return {"actions": [raw("modifyActor", *names, deltaLocation=by)]}


def rehearsed(actions, scene):
    """The actions that the editor would get."""
    return [step.action for step in rehearse(actions, scene).steps]
