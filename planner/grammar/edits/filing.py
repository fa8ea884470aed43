"""Tags, folders and labels."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from planner.grammar.clause import Clause, Mismatch
from planner.grammar.edits.base import Plain, Wish
from planner.grammar.readings import ask
from planner.grammar.targets import Site
from planner.scene.actors import Actor
from planner.scene.commands import AddLabelPrefix, AddTag, Command, RemoveTag, Rename, SetFolder

_GLUE = "link:to|link:as|keyword:named|keyword:new"


def read_tag(clause: Clause) -> Sequence[Wish]:
    if any(term.key in ("change", "update", "edit", "modify", "alter") for term in clause.terms):
        raise Mismatch  # the old tag would have to go
    verb = clause.verb("add give set put make create delete untag clear")
    if verb != "untag":
        clause.need("keyword:tag")
    tags = clause.every("literal")
    target = clause.target(receives=True)
    removes = verb in ("delete", "untag", "clear")
    clause.finish(f"{_GLUE}|keyword:tag|field:label" + "|link:from|link:off" * removes)
    # In "tag Crate_01" the name is the actor's.
    names_actor = (
        (not verb or removes) and not target and any(re.search(r"_\d+$", tag.text) for tag in tags)
    )
    if clause.has("field:label") and clause.terms[0].key != "label":
        raise Mismatch
    if not verb and not target and tags and tags[0].definite:
        raise ask(f'What should I do with the tag "{tags[0].text}"?')
    if not tags or names_actor:
        raise ask("Which tag? Put it in quotes if it has several words.")
    command = RemoveTag if removes else AddTag
    return [Plain(target, command, {"tag": tag.text}, aspect="tag") for tag in tags]


def read_folder(clause: Clause) -> Sequence[Wish]:
    verb = clause.verb("move put file set add drop give make create")
    said = clause.every("keyword:folder|keyword:outliner")
    if any(term.key in ("out of", "from") for term in clause.terms):
        raise Mismatch  # the folder that it leaves
    folder = clause.one("literal")
    clause.take("verb:move|verb:put actor:pronoun remark")  # "belongs in X, move it there"
    if folder is None and (verb in ("move", "put", "file", "drop")):
        last = (
            clause.terms[-1] if clause.has("link:to|link:into|link:in|link:under actor") else None
        )
        if last and re.fullmatch(r"\w+(/\w+)+", last.text):
            folder, said = clause.terms.pop(), [last]
    if not said and not (verb == "file" and folder):
        raise Mismatch
    root = folder is None and clause.take("keyword:root")
    if verb in ("make", "create"):
        clause.need("verb:move|verb:put|verb:add")
        clause.every("remark")
    target = clause.target(receives=True)
    clause.finish(
        f"{_GLUE}|link:into|link:under|link:over"
        + "|link:out" * clause.has("link:out link:into|link:in")
    )
    if not folder and not root:
        raise ask("Which folder? Put it in quotes if it has several words.")
    path = folder.text.replace("\\", "/").strip("/") if folder else ""
    return [Plain(target, SetFolder, {"folder_path": path}, aspect="folder")]


def read_prefix(clause: Clause) -> Sequence[Wish]:
    clause.verb("add give set put make rename")
    said = clause.every("keyword:prefix|keyword:front")
    prefix = clause.one("literal")
    if prefix is None and clause.has("field:label"):
        phrase = clause.take("actor:named beside:+x") or (said and clause.take("actor:named"))
        prefix, said = (phrase[0], list(phrase)) if phrase else (None, said)
    if not said:
        raise Mismatch
    target = clause.target(receives=True)
    clause.finish(f"{_GLUE}|field:label|mood:so|keyword:outliner")
    if not prefix:
        raise ask("Which prefix?")
    return [Plain(target, AddLabelPrefix, {"prefix": prefix.text}, aspect="label")]


@dataclass(frozen=True)
class Relabel(Plain):
    def commands(self, actors: list[Actor], site: Site) -> Iterable[Command]:
        if len(actors) > 1:
            raise ask("They would all get the same label. Which one should I rename?")
        return super().commands(actors, site)


def read_rename(clause: Clause) -> Sequence[Wish]:
    if clause.verb("rename set") == "rename":
        label = clause.one("literal")
    else:
        clause.need("field:label")
        label = clause.need("link:to actor:named|actor:unknown")[1]
    target = clause.target(receives=True)
    clause.finish(f"{_GLUE}|field:label")
    if not label:
        raise ask("What should it be called? Put the label in quotes if it has several words.")
    return [Relabel(target, Rename, {"label": label.text}, aspect="label")]
