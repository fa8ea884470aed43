"""Stage five: a request's edits meet the scene, and become commands."""

from collections.abc import Sequence
from dataclasses import replace

from planner.grammar.edits import Wish
from planner.grammar.edits.arranging import Arrange
from planner.grammar.edits.moving import Move
from planner.grammar.edits.populating import Copy
from planner.grammar.edits.sizing import Resize
from planner.grammar.edits.spawning import WHERE, Spawn
from planner.grammar.edits.turning import Turn as Rotation
from planner.grammar.limits import Limit
from planner.grammar.mentions import Mention
from planner.grammar.readings import Edit, Stop, ask, decline, give_up
from planner.grammar.replacing import with_replaced_assets
from planner.grammar.request import Request
from planner.grammar.roster import assets_like, matching, parts
from planner.grammar.targets import Site, titles, without
from planner.scene.actors import Actor
from planner.scene.commands import Delete, Irreversible, SetMaterial
from planner.scene.level import CannotApply, Level
from planner.scene.preview import addressed
from planner.scene.rehearsal import CannotRun
from planner.scene.scene import Scene, Turn
from planner.scene.undo import undoing, why_not


def _contradiction(limit: Limit) -> Stop:
    return decline(f'You also said "{limit.text}", so I changed nothing.')


class _Planner(Site):
    def __init__(
        self, request: Request, scene: Scene, prompt: str, history: Sequence[Turn]
    ) -> None:
        super().__init__(scene, prompt, history)
        self._request = request
        self._undone: Turn | None = None
        self._granted: list[tuple[Wish, set[str]]] = []
        self._limits = [(limit, self._covered_by(limit)) for limit in request.limits]

    def _covered_by(self, limit: Limit) -> list[Actor] | None:
        """The actors that a limit is about; None for whichever the request edits."""
        mention = limit.mention
        if (
            mention is None
            or (mention.is_pronoun and (limit.follows_edit or not self.scene.selection))
        ) and (mention is None or mention.looks_back or not self.scene.selection):
            return None
        if mention.is_pronoun and "everything" in mention.refs:
            return None
        actors = self.find(mention)
        self.guesses.clear()
        if not limit.is_partial:
            self.spoken_of += actors
        if (
            (strangers := [a for a in actors if not self.scene.level.get(a.name)])
            and mention.names
            and any(name.loose for name in mention.names)
        ):
            raise ask(f'Which actor is "{strangers[0].name}"? Give its label.')
        return actors

    def allowed(self, wish: Wish, actors: list[Actor]) -> list[Actor]:
        for limit, covered in self._limits:
            if limit.concerns(wish) and not limit.is_partial:
                actors = [] if covered is None else without(actors, covered)
                if not actors:
                    raise _contradiction(limit)
        return actors

    def _undo(self, turn: Turn) -> None:
        if turn.outcome == "not applied":
            if not self._request.said:
                raise decline("That edit was never applied, so there is nothing to undo.")
            return
        try:
            for command in undoing(turn, self.scene):
                self.commands += self.rehearsal.run(command)
        except (Irreversible, CannotRun) as reason:
            raise decline(f"I cannot undo that: {why_not(reason)}") from None
        except CannotApply as reason:
            raise decline(f"I cannot undo that. {reason}") from None
        self._undone = turn
        self.note(
            "This takes back the chat's last edit."
            + " I assume that it was applied." * (turn.outcome == "unknown")
        )

    def _grant(self, wish: Wish) -> None:
        limits = [(limit, covered) for limit, covered in self._limits if limit.concerns(wish)]
        self._refuse_what_asides_rule_out(wish)
        actors: list[Actor] = []
        if wish.needs_actors:
            if isinstance(wish, Arrange) and wish.anchor and wish.anchor.names:
                self.spoken_of += without(self.find(wish.anchor), self.spoken_of)  # for "the rest"
            actors = self.find(self._within_limits(wish.target))
            if not isinstance(wish, Arrange):
                actors = self.allowed(wish, actors)
            self._refuse_deleting_the_source(wish)
            self._refuse_the_whole_for_a_part(wish, actors)
            self._refuse_all_for_some(wish, actors)
            self._refuse_sparing_a_stranger(wish, actors)
            self._refuse_overlap(wish, actors)
            self._refuse_singling_out(wish, actors)
            self.subject = actors
        for limit, covered in limits:
            wish = wish.sparing(limit.axes) if limit.axes else wish
            if (
                isinstance(wish, Arrange)
                and covered
                and len(covered) == 1
                and not wish.anchor
                and "anchor" in wish.command.model_fields
                and not limit.is_partial
            ):
                wish = replace(wish, anchor=limit.mention, pinned=True)
        before, start = self.level.copy() if limits else self.level, len(self.commands)
        made = len(self.level.created)
        for command in wish.commands(actors, self):
            self.run(command)
        if isinstance(wish, Spawn) and self.scene.knows_new_actors:
            self.subject = self.level.resolve(self.level.created[made:])
        self._refuse_untrue_values(actors or self.subject or [])
        self.spoken_of += without(self.subject or actors, self.spoken_of)
        for limit, covered in limits:
            self._check(limit, covered, start, before)

    def _within_limits(self, target: Mention | None) -> Mention | None:
        """Beside "not the bench", "everything" is the selection that the bench is part of."""
        spared = [a for limit, covered in self._limits for a in covered or () if limit.mention]
        selected = spared and not without(spared, self.scene.selection)
        if target and target.refs == {"everything"} and selected:
            return replace(target, refs=target.refs | {"them"})
        return target

    def _refuse_untrue_values(self, actors: list[Actor]) -> None:
        """ "Keep Z at 100" asks for a further edit, unless Z is 100 already."""
        known: dict[str, float | None] = {}
        if lighting := self.scene.context.lighting:
            known["intensity"] = lighting.directional_light_intensity
            known["density"] = lighting.fog_density
            known["exposure"] = lighting.exposure_compensation
        for limit, covered in self._limits:
            if limit.held and not all(limit.holds_for(a, known) for a in covered or actors):
                raise ask(f'You said "{limit.text}", but I do not see that value. Should I set it?')

    def _refuse_what_asides_rule_out(self, wish: Wish) -> None:
        remarked = self._request.has_remark if isinstance(wish, Spawn) else self._request.qualified
        if remarked and isinstance(wish, Copy | Spawn) and not wish.is_placed:
            raise ask(WHERE)  # the remark may have said where
        if isinstance(wish, Spawn) and not wish.is_placed and self._spawns_elsewhere():
            raise ask(WHERE)  # "a cube and a cone at 0, 0, 100"
        if wish.aspect == "delete" and self._request.unexplained:
            raise give_up("I did not understand all of that, so I deleted nothing.")
        for limit in self._request.limits:
            if wish.aspect == "delete" and limit.keeps_a_part and len(self._request.said) == 1:
                raise _contradiction(limit)
            ousted = limit.replaces and limit.mention and not limit.mention.indefinite
            if ousted and isinstance(wish, Spawn):  # "spawn a cube instead of Bench"
                raise ask("Should that actor be deleted? Please ask for each change separately.")
        if wish.aspect == "tag" and any(limit.replaces for limit in self._request.limits):
            raise ask("Should the other tag be removed? Please ask for each change separately.")
        if self._request.excesses & _increases(wish):
            raise ask("Is that what I should do, or what went too far?")

    def _spawns_elsewhere(self) -> bool:
        wishes = (wish for said in self._request.said for wish in said.wishes)
        return any(isinstance(wish, Spawn) and wish.is_placed for wish in wishes)

    def _refuse_deleting_the_source(self, wish: Wish) -> None:
        """After "duplicate it", "delete that" may mean the copy, though it is not selected."""
        if wish.aspect != "delete" or not (wish.target and wish.target.looks_back):
            return
        last = next(iter(self._history), None)
        selected = {actor.name for actor in self.scene.selection}
        spawned = last and any(action.params.effects().added for action in last.actions)
        if last and spawned and selected and selected == set(last.selection):
            raise ask(f"Do you mean what was just made, or {titles(self.scene.selection)}?")

    def _refuse_the_whole_for_a_part(self, wish: Wish, actors: list[Actor]) -> None:
        """After "hide the frame", "raise it" and "delete it" may mean the frame."""
        vague = wish.target and wish.target.looks_back
        if not vague or wish.aspect not in ("location", "rotation", "scale", "delete"):
            return
        for actor in actors:
            meshes = [part for part in actor.components or () if part.is_mesh]
            if 0 < len(touched := self.last_parts(actor)) < len(meshes):
                raise ask(f"Do you mean {actor.title}, or its {touched[0]} component?")

    def _refuse_all_for_some(self, wish: Wish, actors: list[Actor]) -> None:
        """After an edit to only some of the selection, "it" and "them" may mean just those."""
        target = wish.target
        if len(actors) < 2 or self.commands or not (target and target.looks_back):
            return
        last = next(iter(self._history), None)
        if not last or target.refs - {"it", "its", "them"} or not target.is_pronoun:
            return
        edited, names = set(addressed(last.actions)), {actor.name for actor in actors}
        singular = "it" in target.refs and len(edited) == 1
        if (
            edited
            and edited < names == set(last.selection)
            and (singular or wish.aspect == "delete")
        ):
            some = [actor for actor in actors if actor.name in edited]
            raise ask(f"Do you mean {titles(some)}, or all that are selected?")

    def _refuse_sparing_a_stranger(self, wish: Wish, actors: list[Actor]) -> None:
        """In "delete these but keep Crate_9", the name may be a slip for one of them."""
        named = wish.target and wish.target.names and not any(n.plural for n in wish.target.names)
        if wish.aspect != "delete" or named or len(actors) < 2:
            return
        for limit, covered in self._limits:
            unseen = [actor for actor in covered or () if not self.scene.level.get(actor.name)]
            if unseen and limit.concerns(wish):
                raise ask(f"{titles(unseen)} is not among {titles(actors)}. Which do I keep?")

    def _refuse_overlap(self, wish: Wish, actors: list[Actor]) -> None:
        """In "raise them 50 but Crate_02 20", the second amount may replace the first or add."""
        names = {actor.name for actor in actors}
        for earlier, covered in self._granted:
            if names < covered and _axes(earlier) & _axes(wish):
                raise ask(f"For {titles(actors)}, is that instead of the first change, or as well?")
        self._granted.append((wish, names))

    def _refuse_singling_out(self, wish: Wish, actors: list[Actor]) -> None:
        """In "delete them, Crate_02 looks better", the remark may spare one of them."""
        target = wish.target or Mention()
        if not target.is_pronoun or isinstance(wish, Arrange):
            return
        if target.refs & {"all", "both"} and not self._request.qualified:
            return
        for name in (name for mention in self._request.remarked for name in mention.names):
            some = matching(name.words, actors)
            if 0 < len(some) < len(actors):
                raise ask(f"Does that include {titles(some)}? Please name the actors to change.")

    def _check(self, limit: Limit, covered: list[Actor] | None, start: int, before: Level) -> None:
        """Whatever the readers made of it, no command may do what was ruled out."""
        for command in (c for each in self.commands[start:] for c in each.simplified(before)):
            touched = before.resolve(command.names())
            if covered is not None and len(without(touched, covered)) == len(touched):
                continue
            scale = touched[0].scale if touched else None
            if not limit.is_partial or limit.forbids(command, scale and tuple(scale)):  # type: ignore[arg-type]
                raise _contradiction(limit)

    def _about(self, wish: Wish, topic: Mention | None) -> Wish:
        """Where a remark leaves "it" in doubt, the selection must agree with it."""
        about, remarked = _about(wish, topic), self._request.remarked
        if about is wish or topic is None or not self.scene.selection:
            return about
        if topic.count == 0:
            return wish if any(map(self._is_the_selection, remarked)) else about
        doubtful = topic in remarked and (len(remarked) > 1 or self._request.has_background)
        if doubtful and not any(matching(name.words, self.scene.selection) for name in topic.names):
            raise ask(f"Do you mean {topic.text}, or {titles(self.scene.selection)}?")
        return about

    def _is_the_selection(self, mention: Mention) -> bool:
        selection = self.scene.selection
        return any(len(matching(name.words, selection)) == len(selection) for name in mention.names)

    def plan(self) -> Edit:
        if self._request.undoes:
            self._undo(self._request.undoes)
        for said in self._request.said:
            for wish in said.wishes:
                self._grant(self._about(wish, said.topic))
        self._refuse_doubtful_targets()
        for reason in self._request.reasons:
            self._refuse_a_look_as_reason(reason)
            self.note(f'I took "{reason}" as a reason, not as a further edit.')
        if not self.commands:
            raise decline("It is already like that, so there is nothing to change.")
        return Edit(self.rehearsal, tuple(self.notes), self.suggestion, self._undone)

    def _refuse_a_look_as_reason(self, reason: str) -> None:
        """ "So it's gold" asks for a material."""
        words, materials = parts(reason), self.scene.level.assets.material_paths
        dressed = any(isinstance(command, SetMaterial) for command in self.commands)
        looks = words[:1] == ("so",) and assets_like(words[-1:], materials, whole_name=True)
        if looks and not dressed:
            raise ask(f'Does "{reason}" ask for a material too? Please ask for that directly.')

    def _refuse_doubtful_targets(self) -> None:
        gone: set[str] = set()
        everyone: set[str] = set()
        for command in self.commands:
            names = {name.casefold() for name in command.names()}
            if names & gone:
                raise ask("That would change an actor after deleting it. Which do you want?")
            everyone |= names
            gone |= names if isinstance(command, Delete) else set()
        # A description that matches no label fails alone, which would leave half of the job done.
        if self.guesses and len(everyone) > 1:
            raise ask(f'What is the label of "{self.guesses[0]}"? I can see only selected actors.')


def _increases(wish: Wish) -> set[str]:
    """What it makes more of, in the terms of "too big" and "too high"."""
    if isinstance(wish, Move) and wish.by.get("z"):
        return {"+z" if wish.by["z"] > 0 else "-z"}
    if isinstance(wish, Resize) and wish.mode in ("times", "either"):
        return {"+scale" if value > 1 else "-scale" for value in wish.values.values()}
    return set()


def _axes(wish: Wish) -> set[tuple[str, str]]:
    values = (
        wish.by if isinstance(wish, Move) else wish.angles if isinstance(wish, Rotation) else {}
    )
    return {(wish.aspect, axis) for axis in (wish.values if isinstance(wish, Resize) else values)}


def _about(wish: Wish, topic: Mention | None) -> Wish:
    """After "Bench is floating", "it" is Bench."""
    target = wish.target or Mention(looks_back=True)
    both = topic and len(topic.names) == 2 and target.refs == {"both"} and not target.names
    if topic is None or not (target.looks_back or both) or wish.aspect == "create":
        return wish
    several = len(topic.names) > 1 or any(name.plural for name in topic.names)
    if target.refs & {"them", "all", "both"} and topic.names and not several:
        return wish
    return replace(wish, target=replace(topic, excepted=target.excepted or topic.excepted))


def plan(request: Request, scene: Scene, prompt: str, history: Sequence[Turn]) -> Edit:
    request = with_replaced_assets(request, scene.level)
    return _Planner(request, scene, prompt, history).plan()
