"""Materials, meshes and visibility, which belong to an actor's components."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits.base import Reader, Wish, vector
from planner.grammar.edits.moving import Move
from planner.grammar.edits.turning import Turn
from planner.grammar.lexicon import FINISHES, SUBSTANCES
from planner.grammar.mentions import Mention, Name
from planner.grammar.readings import ask, decline, give_up
from planner.grammar.roster import assets_like, describes, matching, parts
from planner.grammar.targets import Site
from planner.grammar.terms import at
from planner.scene.actors import Actor, asset_name
from planner.scene.commands import Command, ModifyComponent, SetMaterial, SetMesh
from planner.scene.commands.base import merged
from planner.scene.level import Assets
from planner.scene.vectors import ANGLES, Rot
from planner.scene.wording import listed

_NAMED = "actor:named|actor:unknown"
_PREFIXES = {"m": "material", "mi": "material", "mat": "material", "sm": "mesh"}
_ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3}
_WHOLE: Sequence[Name | None] = (None,)  # no component was named
_EVERY = ("all", "both", "every", "each", "all its", "all of its", "both its", "both of its")
_SLOTS = ("material", "materials", "textures")
_USUAL_COMPONENT = "StaticMeshComponent0"


def _components(actor: Actor, part: Name) -> list[str]:
    if exact := actor.component(part.text):
        return [exact.name]
    return [c.name for c in actor.components or () if describes(part.words, parts(c.name))]


@dataclass(frozen=True)
class OnComponent(Wish):
    part: Name | None

    needs_actors = False

    def places(self, site: Site, *, several: bool = False) -> list[tuple[Actor, str]]:
        """Each actor with the component meant. "Hide the lantern" may name either."""
        target, part = self.target, self.part
        if (
            part is None
            and target
            and len(target.names) == 1
            and not (target.excepted or target.tag)
        ):
            name, around = target.names[0], site.subject or site.scene.selection
            if around and all(_components(actor, name) for actor in around):
                if not matching(name.words, around) or all(a.component(name.text) for a in around):
                    target, part = None, name
                elif self.aspect == "visibility":
                    raise ask(f'Is "{name.text}" the whole actor, or one component of it?')
        site.subject = actors = site.allowed(self, site.find(target))
        # After "hide the lantern", the "it" of "show it again" is the lantern.
        follows = part is None and (target is None or target.looks_back)
        return [
            (actor, name)
            for actor in actors
            for name in (site.last_parts(actor) if follows else ())
            or self._names(actor, part, site, several=several)
        ]

    @staticmethod
    def _names(actor: Actor, part: Name | None, site: Site, *, several: bool) -> list[str]:
        if actor.components is None:
            if part is None:
                site.note(f"I cannot see {actor.title}, and assume a {_USUAL_COMPONENT} on it.")
            return [part.text if part else _USUAL_COMPONENT]
        meshes = [c.name for c in actor.components if c.is_mesh or c.component_class is None]
        found = _components(actor, part) if part else meshes
        if not found:
            what = f'component "{part.text}"' if part else "mesh component"
            raise decline(f"{actor.title} has no {what}.")
        if len(found) > 1 and (part or not several):
            raise ask(f"Which component of {actor.title}: {listed(found)}?")
        return found


@dataclass(frozen=True)
class Show(OnComponent):
    visible: bool

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        return merged(
            ModifyComponent(actor_names=(actor.name,), component_name=name, visibility=self.visible)
            for actor, name in self.places(site, several=True)
        )


@dataclass(frozen=True)
class Nudge(OnComponent):
    change: Move | Turn

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        change = self.change
        if isinstance(change, Move):
            values: dict[str, object] = {"delta_location": vector(change.by)}
        else:
            values = {"delta_rotation": Rot(*(change.angles.get(a, 0.0) for a in ANGLES))}
        site.note("A component moves and turns relative to its parent.")
        return merged(
            ModifyComponent.model_validate(
                {"actor_names": (a.name,), "component_name": c, **values}
            )
            for a, c in self.places(site)
        )


@dataclass(frozen=True)
class Dress(OnComponent):
    asset: Name
    slot: int | None
    called_so: bool  # "the red material" may give part of a name; "make it red" may not
    bare_name: bool = False  # nothing says that it is an asset
    worn: Name | None = None  # the asset that it is to take the place of
    only_if_worn: bool = False  # in "M_Gold, not M_Canvas", the actor need not have M_Canvas

    def _path(self, site: Site) -> str:
        assets, text = site.scene.level.assets, self.asset.text
        paths = assets.material_paths if self.aspect == "material" else assets.mesh_paths
        if self.aspect == "material" and (materials := site.scene.context.materials):
            paths = tuple(dict.fromkeys((*paths, *(materials.target_material_paths or ()))))
        if text.startswith("/"):
            listed_path = Assets(paths).find(text, "mesh")
            if paths and not listed_path and not text.startswith("/Engine/"):
                raise decline(f"The project lists no {self.aspect} {text}.")
            return listed_path or (text if "." in text else f"{text}.{asset_name(text)}")
        wanted = asset_name(text).casefold()
        found = [path for path in paths if asset_name(path).casefold() == wanted]
        in_part = self.called_so or (self.aspect == "material" and text.lower() in FINISHES)
        found = found or assets_like(self.asset.words, paths, whole_name=not in_part)
        if len(found) > 1:
            raise ask(f"Which {self.aspect}: {listed([asset_name(path) for path in found])}?")
        if found:
            return found[0]
        if not self.called_so and not self.asset.exact:
            raise give_up(f'I do not know what "{text}" means here.')
        if not paths:
            raise ask(f'This editor sent no list of assets. What is the full path of "{text}"?')
        raise decline(f'The project lists no {self.aspect} that fits "{text}".')

    def _slots(self, actor: Actor, name: str, site: Site) -> list[int]:
        if self.worn is None or self.slot is not None:
            return [self.slot or 0]
        component, old = site.now(actor).component(name), self.worn.text
        words = parts(asset_name(old))
        worn = component.materials if component else None
        if self.aspect == "mesh":
            worn = (component.mesh,) if component and component.mesh else None
        slots = [i for i, path in enumerate(worn or ()) if assets_like(words, [path])]
        if slots or self.only_if_worn:
            return slots or [0]
        if self.aspect == "material":
            lead = f'{actor.title} has no "{old}"' if worn else f'I cannot see where "{old}" is'
            raise ask(f'{lead}. Which slot should change? Say "slot 0" for the first.')
        if worn or (len(site.subject or ()) > 1 and not matching(words, [actor])):
            raise ask(f'I do not see "{old}" on {actor.title}. Which actors should change?')
        return [0]

    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        path = self._path(site)
        old = self.worn if self.aspect == "material" else None
        materials = site.scene.level.assets.material_paths
        if old and not kind_of_asset(old.text) and not assets_like(old.words, materials):
            raise ask(f'Is "{old.text}" a material? Name only the one that you want.')
        if self.aspect == "mesh" and self.bare_name and site.scene.level.find(self.asset.text):
            raise ask(f'Is "{self.asset.text}" an actor or a mesh? Say "mesh", or "swap places".')
        for name in self.target.names if self.target and site.scene.selection else ():
            is_material = assets_like(name.words, materials)
            if is_material and not name.exact and not matching(name.words, site.scene.level):
                raise ask(f'Is "{name.text}" an actor or a material? Give the label, or say "it".')
        return merged(
            SetMesh(actor_names=(actor.name,), component_name=name, mesh_path=path)
            if self.aspect == "mesh"
            else SetMaterial(
                actor_names=(actor.name,),
                component_name=name,
                material_path=path,
                material_slot=slot,
            )
            for actor, name in self.places(site)
            for slot in self._slots(actor, name, site)
        )


def _only_name(mention: Mention) -> Name:
    if len(mention.names) != 1 or mention.tag:
        raise Mismatch
    return mention.names[0]


def _take_parts(clause: Clause) -> Sequence[Name]:
    if phrase := clause.take(
        f"actor link:owns {_NAMED} keyword:component?", f"actor:pronoun {_NAMED} keyword:component"
    ):
        clause.terms.insert(0, phrase[0])
        return next(t.mention.names for t in phrase[1:] if t.mention)
    phrase = clause.take(
        f"keyword:component keyword:named|link:eq? {_NAMED}",
        f"{_NAMED} field:mesh? keyword:component",
    )
    if not phrase and clause.has(f"{_NAMED} link:on|link:of|link:in|link:from actor"):
        phrase = clause.take(f"{_NAMED} link:on|link:of|link:in|link:from actor")
        clause.terms += phrase[2:] if phrase else []
    if not phrase and any(t.mention and t.mention.refs == {"its"} for t in clause.terms):
        phrase = clause.take(_NAMED)
    if phrase and phrase.mention.tag:
        raise Mismatch
    return phrase.mention.names if phrase else ()


def read_visibility(clause: Clause) -> Sequence[Wish]:
    verb = clause.verb("hide show make set turn replace")
    states = {verb == "show"} if verb in ("hide", "show") else set()
    states |= {term.value == "yes" for term in clause.every("visible")}
    named = bool(clause.every("field:visibility"))
    if truth := clause.value("truth"):
        states = {(truth == "yes") == (states.pop() if states else True)}
    elif not states and (named or clause.has("keyword:component")):
        switch = clause.need("link:off", "link:on")
        states = {switch[0].value == "on"}
    if len(states) != 1 or not (verb or named or truth or clause.has("want")):
        raise Mismatch
    components = _take_parts(clause)
    target = clause.target(receives=True)
    clause.finish("link:to|mood:again|field:mesh|keyword:component|dir:-x")
    visible = states.pop()
    return [Show(target, part, visible, aspect="visibility") for part in components or _WHOLE]


def kind_of_asset(name: str) -> str:
    """What an asset's name says that it is."""
    stem, underscore, _ = asset_name(name).lower().partition("_")
    return _PREFIXES.get(stem, "") if underscore else ""


def _take_asset(clause: Clause) -> tuple[Name, str]:
    # Actors are often labelled like their meshes, so a material's name comes first.
    ranked = sorted(clause.terms, key=lambda term: kind_of_asset(term.text) == "material")
    for term in reversed(ranked):
        if term.mention and (kind_of_asset(term.text) or term.text.startswith("/")):
            is_actor = term is clause.terms[-1] and clause.has(
                "field:material link:to|link:on actor"
            )
            if kind_of_asset(term.text) == "mesh" and is_actor:
                continue
            clause.terms.remove(term)
            return _only_name(term.mention), kind_of_asset(term.text)
    kind = "field:material|field:mesh"
    phrase = clause.take(f"link:to|link:into|link:with|link:eq a? {_NAMED}") if not clause.has(
        f"{_NAMED} {kind} link:to"
    ) or clause.has("verb:set|verb:replace|verb:swap") else None  # fmt: skip
    if not phrase and clause.has("verb:swap|verb:replace"):
        phrase = clause.take(f"link:for a? {_NAMED}")
    if not phrase and clause.has(f"verb:set {kind} link:for a? {_NAMED}"):
        named = clause.terms[-1].key.endswith(" one") or clause.has("link:for a")
        phrase = clause.take(f"link:for a? {_NAMED}") if named else None
    if not phrase and clause.has(f"{kind} actor:unknown"):
        phrase = clause.take(f"{kind} actor:unknown")
    phrase = phrase or clause.take(f"{_NAMED} link:as? {kind}", f"{kind} want:be? {_NAMED}")
    if phrase:
        clause.terms += [term for term in phrase if term.fits(kind)]
        return _only_name(phrase.mention), ""
    if (
        clause.terms
        and clause.terms[-1].fits(_NAMED)
        and clause.has("actor link:of|link:in|mood:be|want:be? actor")
    ):
        return _only_name(clause.terms.pop().mention or Mention()), ""
    if clause.has("actor:unknown link:on|link:to|link:for actor"):  # "red brick on these"
        return _only_name(clause.need("actor:unknown").mention), ""
    raise Mismatch


def _take_slot(clause: Clause) -> int | None:
    if phrase := clause.take("link:at? keyword:slot number|link:eq? num:bare"):
        if not phrase.number.is_integer() or not 0 <= phrase.number <= 32:
            raise ask("Material slots are numbered from 0 to 32. Which one?")
        return int(phrase.number)
    for i, term in enumerate(clause.terms[:-1]):
        if term.key in _ORDINALS and clause.terms[i + 1].fits("keyword:slot"):
            del clause.terms[i : i + 2]
            return _ORDINALS[term.key]
    return None


def _take_worn(clause: Clause) -> Name | None:
    """The concrete of "change the material from concrete to marble", or of "replace M_Concrete"."""
    one = any(term.fits("field:material") and term.key not in _SLOTS[1:] for term in clause.terms)
    if not clause.has("verb:set|verb:replace|verb:swap"):
        return None
    for i, term in enumerate(clause.terms[1:-1], 1):
        before, after = clause.terms[i - 1], clause.terms[i + 1]
        named = kind_of_asset(term.text) == "material"
        if term.mention and (one or named) and before.fits("link:from") and after.fits("link:to"):
            del clause.terms[i - 1 : i + 1]
            return _only_name(term.mention)
        gives_way = before.fits("verb") and after.fits("link:with|link:for|link:to")
        to_another = kind_of_asset(at(clause.terms, i + 2).text) == "material"
        if term.mention and named and gives_way and to_another:
            del clause.terms[i : i + 2]
            return _only_name(term.mention)
    return None


def read_dress(clause: Clause) -> Sequence[Wish]:
    kinds = {term.value for term in clause.terms if term.fits("field:material|field:mesh")}
    kinds |= {"material"} if clause.has("keyword:slot") else set()
    if any(a.key in _EVERY and b.key in _SLOTS for a, b in pairwise(clause.terms)):
        raise ask("I cannot see how many material slots there are. Which slot, counting from 0?")
    worn = _take_worn(clause)
    slot = _take_slot(clause)
    asset, by_name = _take_asset(clause)
    verb = clause.verb("give set make put replace swap turn add drop")
    clause.take("verb:give")
    if by_name == "material" or kinds == {"material", "mesh"}:
        kinds.discard("mesh")  # "on the door mesh" names a component
    if (
        not kinds
        and not by_name
        and verb not in ("", "put", "give", "make", "turn", "replace", "swap", "set")
    ):
        raise Mismatch
    if (by_name and kinds - {by_name}) or (
        by_name == "mesh" and not kinds and verb in ("add", "put", "drop")
    ):
        raise Mismatch
    # "Replace it with a rock" names a mesh, and "switch it to marble" a material.
    switched = verb in ("replace", "swap") and asset.text.lower() not in FINISHES | SUBSTANCES
    kind = by_name or next(iter(kinds), "mesh" if switched else "material")
    clause.every("field:material|field:mesh")
    components = _take_parts(clause)
    if clause.has("link:with") and any(kind_of_asset(term.text) == "mesh" for term in clause.terms):
        raise ask("Is that a mesh and a material? Please ask for one, and then the other.")
    target = clause.target(receives=True)
    clause.finish("link:to|link:into|link:as|link:out|link:over" + "|mood:be" * (verb == "make"))
    for name in target.names if target else ():
        if kind_of_asset(name.text) == "material":  # "replace M_Canvas with M_Gold"
            raise ask(f"Which actor and slot has {name.text}? Name those instead.")
    called_so = bool(kinds) and not asset.exact
    return [
        Dress(target, part, asset, slot, called_so, not (kinds or by_name), worn, aspect=kind)
        for part in components or _WHOLE
    ]


def on_component(clause: Clause, wishes_of: Reader) -> Sequence[Wish]:
    """A relative move or turn of a named component."""
    if not clause.has("keyword:component"):
        raise Mismatch
    components = _take_parts(clause)
    (wish,) = wishes_of(clause)
    by = isinstance(wish, Move) or (isinstance(wish, Turn) and wish.mode != "to")
    if not components or not by or not isinstance(wish, Move | Turn):
        raise Mismatch
    return [Nudge(wish.target, part, wish, aspect=wish.aspect) for part in components]
