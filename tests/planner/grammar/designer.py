"""A designer at the sample level: says things, and sees what they do to it."""

from dataclasses import replace

from planner.grammar import Edit, Question, understand
from planner.scene.context import Context
from planner.scene.plan import Action
from planner.scene.preview import applied
from planner.scene.scene import Scene, Turn
from tests.level import LEVEL_JSON, WITH_LIGHTING, sample_level

ASSETS = {key: LEVEL_JSON[key] for key in ("materialPaths", "meshPaths")}
LIGHTING = {"directionalLightIntensity": 10, "fogDensity": 0.02, "exposureCompensation": 0.5}


class Designer:
    """Without `whole`, the planner sees only the selection, as with the stock plugin."""

    def __init__(self, *selection, whole=False, commands=WITH_LIGHTING):
        self.level, self.history = sample_level(), []
        self.selection, self.whole, self.commands = selection, whole, commands

    def __getitem__(self, label):
        return self.level.find(label)[0]

    def scene(self):
        actors = self.level.resolve(self.selection)
        if self.whole:
            return Scene(self.level, tuple(actors), frozenset(self.commands))
        selection = [
            {
                **{
                    key: getattr(a, key)
                    for key in ("name", "label", "location", "rotation", "scale")
                },
                "class": a.actor_class,
                "components": [{"name": c.name, "class": c.component_class} for c in a.components],
            }
            for a in actors
        ]
        context = {"selection": selection, "assets": ASSETS, "lighting": LIGHTING}
        return Scene.of(Context.model_validate(context), self.commands)

    def says(self, prompt):
        scene = self.scene()
        reading = understand(prompt, scene, self.history)
        actions = tuple(map(Action.of, reading.commands)) if isinstance(reading, Edit) else ()
        self.level = applied(actions, self.level)
        turn = Turn(prompt, actions, scene.level, tuple(actor.name for actor in scene.selection))
        self.history.insert(
            0, replace(turn, asked=isinstance(reading, Question), outcome="applied")
        )
        return reading


def after(conversation, *selection, **options):
    """The level after some requests, which " // " separates."""
    designer = Designer(*selection, **options)
    for prompt in conversation.split(" // "):
        designer.says(prompt)
    return designer.level
