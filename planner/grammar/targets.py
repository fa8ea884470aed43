"""Resolves what was said of actors against the selection, the level and the chat."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from rapidfuzz.distance import OSA

from planner.grammar.mentions import Mention, Name
from planner.grammar.readings import ask, decline, give_up
from planner.grammar.roster import matching, parts
from planner.scene.actors import LIGHT_CLASSES, Actor
from planner.scene.commands import Command, Delete, ModifyComponent, SetMaterial, SetMesh
from planner.scene.preview import addressed
from planner.scene.rehearsal import CannotRun, Rehearsal
from planner.scene.scene import Scene, Turn
from planner.scene.wording import counted, listed

if TYPE_CHECKING:
    from planner.grammar.edits import Wish

_NOTHING_SELECTED = "Nothing is selected. Which actors do you mean? Select them, or name them."
_ONE_THING = ("actor", "object", "thing", "item", "prop", "asset", "piece", "entity", "one")
# With nothing selected, the stock plugin answers these words by sending its last selection again.
_RESENDS = re.compile(r"(^| )(it|them)( |$)| (previous|same) ", re.IGNORECASE)
_WHOLE_LEVEL = re.compile(r"\bin (the|this|my) (whole |entire )?(level|scene|map)\b", re.IGNORECASE)


def titles(actors: Iterable[Actor]) -> str:
    return listed([actor.title for actor in actors])


def without(actors: Iterable[Actor], others: Iterable[Actor]) -> list[Actor]:
    names = {actor.name.casefold() for actor in others}
    return [actor for actor in actors if actor.name.casefold() not in names]


class Site:
    """The scene as a request works through it, clause by clause."""

    def __init__(self, scene: Scene, prompt: str, history: Sequence[Turn]) -> None:
        self.scene, self._prompt, self._history = scene, prompt, history
        self.rehearsal = Rehearsal(scene)
        self.level = self.rehearsal.level  # as the commands so far leave it
        self.commands: list[Command] = []
        self.notes: list[str] = []
        self.suggestion = False
        self.subject: list[Actor] | None = None  # what "it" means; empty if that has no name yet
        self.spoken_of: list[Actor] = []
        self.guesses: list[str] = []

    def run(self, command: Command) -> None:
        try:
            self.commands += self.rehearsal.run(command)
        except CannotRun as lack:
            raise decline(f"This editor cannot do that: it does not run {lack.command}.") from None

    def allowed(self, wish: "Wish", actors: list[Actor]) -> list[Actor]:
        """Those of the actors that the request does not rule out for this edit."""
        return actors

    def note(self, sentence: str) -> None:
        if sentence not in self.notes:
            self.notes.append(sentence)

    def now(self, actor: Actor) -> Actor:
        return self.level.get(actor.name) or actor

    def last_parts(self, actor: Actor) -> list[str]:
        """Where it has several components, those that the edit just before was about."""
        if actor.components is not None and len(actor.components) < 2:
            return []
        last = None if self.commands else next(iter(self._history), None)
        commands = [action.params for action in last.actions] if last else self.commands[-1:]
        own = {actor.name.casefold(), actor.title.casefold()}
        names = (
            command.component_name
            for command in commands
            if isinstance(command, ModifyComponent | SetMaterial | SetMesh)
            and own.intersection(map(str.casefold, command.names()))
        )
        return list(dict.fromkeys(names))

    def one(self, mention: Mention, among: Sequence[Actor] = ()) -> Actor:
        """An anchor. "The lowest one" is sought among the actors being arranged."""
        if mention.extreme and not (mention.names or mention.tag) and among:
            return self._extreme(mention.extreme, list(among))
        actors = self.find(mention)
        if len(actors) != 1:
            raise ask(f"Which one do you mean: {titles(actors)}?")
        return self.now(actors[0])

    def find(self, mention: Mention | None) -> list[Actor]:
        mention = mention or Mention(looks_back=True)
        if mention.count == 0:
            raise ask("Which of those actors do you mean? Please name it in the edit.")
        if mention.tag:
            actors = self._tagged(mention)
        elif mention.names:
            actors = [actor for name in mention.names for actor in self._named(name, mention)]
        else:
            actors = self._referred_to(mention)
        if mention.also:
            actors += self.find(mention.also)
        actors = list({actor.name.casefold(): actor for actor in actors}.values())
        if "rest" in mention.refs:
            actors = self._rest(actors)
        if mention.extreme:
            actors = [self._extreme(mention.extreme, actors)]
        pair = "both" in mention.refs and len(mention.names) < 2 and not mention.also
        if mention.count not in (None, len(actors)) or (pair and len(actors) > 2):
            found = counted(len(actors), "actor")
            raise ask(f'"{mention.text}" could be {found}: {titles(actors)}. Which do you mean?')
        return self._except(actors, mention.excepted) if mention.excepted else actors

    def _tagged(self, mention: Mention) -> list[Actor]:
        if not self.scene.level.complete:
            raise ask(
                "The level's contents are unknown: this editor sends only its selection, without "
                f'tags. Which actors are tagged "{mention.tag}"? Select them, or give their labels.'
            )
        selected = mention.refs & {"selection", "them", "it", "one"}
        among = map(self.now, self.scene.selection) if selected else self.level
        actors = [actor for actor in among if actor.has_tag(mention.tag)]
        name = next(iter(mention.names), None)
        actors = matching(name.words, actors) if name else actors
        if not actors:
            where = "selection" if selected else "level"
            raise decline(f'Nothing like that in the {where} is tagged "{mention.tag}".')
        words = mention.text.removesuffix(mention.tag).lower().split()
        singular = not name.plural if name else any(word in _ONE_THING for word in words)
        if singular and len(actors) > 1 and not mention.refs & {"all", "everything"}:
            raise ask(f"Which one do you mean: {titles(actors)}?")
        return actors

    def _rest(self, actors: list[Actor]) -> list[Actor]:
        rest = without(actors, self.spoken_of)
        if not rest or len(rest) == len(actors):
            raise ask("Which others do you mean? Select them, or name them.")
        return rest

    def _except(self, actors: list[Actor], mention: Mention) -> list[Actor]:
        spared = [self.one(mention, actors)] if mention.extreme else self.find(mention)
        if (strangers := without(spared, actors)) and not all(
            self.scene.level.get(actor.name) for actor in strangers
        ):
            raise ask(f"{titles(strangers)} is not among {titles(actors)}. Which do I skip?")
        if not (rest := without(actors, spared)):
            raise decline("That leaves no actor to change.")
        self.spoken_of += spared
        return rest

    def _extreme(self, which: str, actors: list[Actor]) -> Actor:
        def measure(actor: Actor) -> float:
            vector = self.now(actor).scale if which[1:] == "scale" else self.now(actor).location
            if vector is None:
                raise ask(f"I cannot see {actor.title}. Select it and ask again.")
            value = sum(vector) if which[1:] == "scale" else getattr(vector, which[1:])
            return float(value) * float(which[0] + "1")

        best = max(map(measure, actors))
        winners = [actor for actor in actors if measure(actor) == best]
        if len(winners) > 1:
            raise ask(f"{titles(winners)} are level in that. Which one do you mean?")
        return self.now(winners[0])

    def _referred_to(self, mention: Mention) -> list[Actor]:
        selection, refs = list(self.scene.selection), mention.refs
        unbounded = len(refs) == 1 and not mention.excepted
        whole_level = "selection" not in refs and _WHOLE_LEVEL.search(self._prompt)
        if "everything" in refs and (unbounded or whole_level):
            raise ask('Do you mean everything that is selected? If so, say "the selection".')
        unspecific = not refs - {"all", "both"} and not mention.extreme
        if (
            self.subject is not None
            and not refs & {"selection", "rest"}
            and (mention.looks_back or unspecific or not selection)
        ):
            return self._subject(plural=bool(refs & {"them", "all", "both"}))
        if not selection:
            return self._recalled()
        if "one" in refs and len(selection) > 1:
            raise ask(f"Which one do you mean: {titles(selection)}?")
        lights = [actor for actor in selection if actor.actor_class in LIGHT_CLASSES]
        if lights and "props" in mention.text.lower().split():
            raise ask(f"Does that include {titles(lights)}? Please name the actors to change.")
        if mention.looks_back and refs:
            self._refuse_stale_selection()
        return selection

    def _subject(self, *, plural: bool) -> list[Actor]:
        if not self.subject:
            raise ask("I cannot address an actor that is new or gone. Ask for that separately.")
        if plural and len(self.spoken_of) == 1 and len(self.scene.selection) > 1:
            raise ask(f"Do you mean {titles(self.subject)}, or all that are selected?")
        return list(self.spoken_of if plural and len(self.subject) == 1 else self.subject)

    def _refuse_stale_selection(self) -> None:
        if not _RESENDS.search(self._prompt) or self.scene.level.complete or not self._history:
            return
        last, selected = self._history[0], {actor.name for actor in self.scene.selection}
        if last.selection or not last.actions or set(addressed(last.actions)) <= selected:
            return
        earlier = next((turn.selection for turn in self._history if turn.selection), ())
        if set(earlier) == selected:
            others = listed(addressed(last.actions))
            raise ask(f"Do you mean {others}, or {titles(self.scene.selection)}?")

    def _recalled(self) -> list[Actor]:
        """What the chat last acted on."""
        turn = next((turn for turn in self._history if turn.actions or turn.selection), None)
        if turn is None or any(isinstance(action.params, Delete) for action in turn.actions):
            raise ask(_NOTHING_SELECTED)
        names: Sequence[str] = addressed(turn.actions) or turn.selection
        if any(action.params.effects().added for action in turn.actions):
            names = turn.created
        if not names or set(names) < set(turn.selection):
            raise ask(_NOTHING_SELECTED)
        labels = {actor.name: actor.label for actor in turn.before}
        actors = self.scene.level.resolve(names)
        return [a if a.label else Actor(a.name, labels.get(a.name)) for a in actors]

    def _named(self, name: Name, mention: Mention) -> list[Actor]:
        level, selection = self.scene.level, self.scene.selection
        quantified = mention.refs & {"all", "both", "them", "rest"} or mention.extreme
        many = name.plural or bool(quantified and len(mention.names) == 1)
        if (
            (labelled := level.find(name.text))
            and not many
            and not (name.loose and matching(name.words, selection))
        ):
            return self._single(name, [a for a in labelled if a in selection] or labelled)
        in_selection = bool(mention.refs - {"all", "both"})
        everywhere = level.complete and "all" in mention.refs and not in_selection
        found = [] if everywhere else self._like(name, selection)
        if not found and not in_selection:
            found = self._like(name, level) if level.complete else self._like_earlier(name)
        if not found:
            return [self._unseen(name, in_selection=in_selection, many=many)]
        if "all" in mention.refs and not in_selection and not level.complete:
            if len(found) == 1 or _WHOLE_LEVEL.search(self._prompt):
                return [self._unseen(name, in_selection=False, many=True)]
            self.note("The level's contents are unknown, so this covers only selected actors.")
        return found if many else self._single(name, found)

    @staticmethod
    def _single(name: Name, actors: list[Actor]) -> list[Actor]:
        if len(actors) > 1:
            names = listed([f"{actor.title} ({actor.name})" for actor in actors[:6]])
            raise ask(f'{len(actors)} actors fit "{name.text}": {names}. Which one do you mean?')
        return actors

    @staticmethod
    def _like(name: Name, actors: Iterable[Actor]) -> list[Actor]:
        found = matching(name.words, actors)
        return [a for a in found if parts(a.title) == name.words] if name.exact else found

    def _like_earlier(self, name: Name) -> list[Actor]:
        if name.exact or not (name.loose or name.plural):
            return []
        if found := self._like(name, self.spoken_of):
            return found
        if not self._history:
            return []
        last = self._history[0]
        return self._like(name, last.before.resolve(addressed(last.actions)))

    def _misspelt(self, name: Name) -> Actor | None:
        """Only the first word may be off: Crate_01 and Crate_02 are one slip apart as well."""
        for actor in self.scene.selection:
            own = parts(actor.title)
            if (
                own
                and name.words
                and own[1:] == name.words[1:]
                and len(own[0]) > 4
                and OSA.distance(own[0], name.words[0]) == 1
            ):
                return actor
        return None

    def _unseen(self, name: Name, *, in_selection: bool, many: bool) -> Actor:
        """An actor that is not selected, in a level that we cannot see."""
        if actor := self._misspelt(name):
            self.note(f'I took "{name.text}" to mean {actor.title}.')
            return actor
        if not name.likely and not name.head:
            raise give_up(f'I do not know what "{name.text}" means here.')
        own_parts = (part for actor in self.scene.selection for part in actor.components or ())
        if any(parts(part.name) == name.words for part in own_parts):
            raise ask(f'Is "{name.text}" an actor? If it is a component, say "component".')
        if in_selection:
            raise ask(f'Nothing selected looks like "{name.text}". Which actors do you mean?')
        if self.scene.level.complete:
            raise decline(f'The level has no actor that fits "{name.text}".')
        if many or not name.likely:
            raise ask(
                "The level's contents are unknown: this editor sends only its selection. "
                f'Which actors are "{name.text}"? Select them, or give their labels.'
            )
        if name.loose:
            self.guesses.append(name.text)
        return Actor(name.text)
