"""A designer at the sample level: says things, and sees what they do to it."""

from functools import cache

from planner.grammar import Edit, Question, understand
from planner.scene.actors import stored_actors
from planner.scene.commands import COMMANDS
from planner.scene.context import Context
from planner.scene.plan import Action
from planner.scene.preview import applied
from planner.scene.scene import Scene, Turn
from tests.level import LEVEL_JSON, WITH_LIGHTING, sample_level
from tests.planner.scene.yard import YARD

ASSETS = {key: LEVEL_JSON[key] for key in ("materialPaths", "meshPaths")}
LIGHTING = {"directionalLightIntensity": 10, "fogDensity": 0.02, "exposureCompensation": 0.5}
SENT = ("name", "label", "location", "rotation", "scale")
OF_NEW_ACTORS = ("class", "location", "rotation", "scale", "color", "intensity")

shared_level = cache(sample_level)


class Designer:
    """Without `whole`, the planner sees only the selection, as with the stock plugin."""

    def __init__(self, *selection, whole=False, commands=WITH_LIGHTING, level=None):
        self.level, self.history = (level or shared_level()).copy(), []
        self.selection, self.whole, self.commands = selection, whole, commands
        self.effect = {}

    def __getitem__(self, label):
        return self.level.labelled(label)[0]

    def scene(self):
        actors = self.level.resolve(self.selection)
        if self.whole:
            return Scene(self.level, tuple(actors), frozenset(self.commands))
        selection = [
            {
                **{key: getattr(a, key) for key in SENT},
                "class": a.actor_class,
                "components": [{"name": c.name, "class": c.component_class} for c in a.components],
            }
            for a in actors
        ]
        context = {"selection": selection, "assets": ASSETS, "lighting": LIGHTING}
        return Scene.of(Context.model_validate(context), self.commands)

    def says(self, conversation):
        """The reading of the last of some requests, which " // " separates."""
        return [self._say(prompt) for prompt in conversation.split(" // ")][-1]

    def _say(self, prompt):
        scene, before = self.scene(), self.level
        reading = understand(prompt, scene, self.history)
        actions = tuple(map(Action.of, reading.commands)) if isinstance(reading, Edit) else ()
        self.level = applied(actions, before)
        created, self.level.created = tuple(self.level.created), []
        self.effect = effect(before, self.level)
        turn = Turn(
            prompt,
            actions,
            scene.level,
            tuple(actor.name for actor in scene.selection),
            asked=isinstance(reading, Question),
            outcome="applied",
            created=created if self.whole else (),
            memory=reading.memory,
        )
        self.history.insert(0, turn)
        return reading


def in_the_yard(*selection, level=YARD):
    return Designer(*selection, whole=True, commands=COMMANDS, level=level)


def after(conversation, *selection, **options):
    designer = Designer(*selection, **options)
    designer.says(conversation)
    return designer.level


def effect(before, level):
    """By label: the values that changed, or None for a deleted actor."""
    found = {}
    for change in level.changes_from(before):
        old, new = (a and stored_actors([a])[0] for a in (change.before, change.after))
        if old and new:
            keys = sorted(key for key in {*old, *new} if old.get(key) != new.get(key))
            found[old["label"]] = {key: new.get(key) for key in keys}
        elif old:
            found[old["label"]] = None
        else:
            mesh = next((part.mesh for part in change.after.components or ()), None)
            values = {key: new[key] for key in OF_NEW_ACTORS if key in new}
            found[f"new:{1 + sum(key.startswith('new:') for key in found)}"] = values | {
                "mesh": mesh
            }
    return found
