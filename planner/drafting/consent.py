"""What a request says, for checking a model's plan where the grammar could not read it all.

These are looser than the grammar: they never make an edit, they only let one through.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from rapidfuzz.distance import OSA


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DELETING = _set(
    "delete del destroy erase remove rid nuke wipe purge discard"
    " eliminate demolish despawn yeet lösche löschen entferne entfernen supprime supprimer"
    " supprimez borra borrar elimina eliminar apaga apagar удали удалить удалите"
)
# These are also things in a level, so they count only where a verb would stand.
_ALSO_NOUNS = _set("trash bin scrap kill ditch")
_BEFORE_VERBS = _set("and please pls now you lets also ok okay so we go")
_DELETING_PAIRS = frozenset(
    (verb, particle)
    for verb in ("clear", "throw", "take", "chuck", "rip")
    for particle in ("away", "out")
) | {("tear", "down")}
# "I want these gone" asks for it; "the deleted one" does not.
_DELETED = _set("deleted removed destroyed erased gone deleting removing")
_WISHES = _set("want wants need needs should must like mind can")
_NEGATIONS = _set("not no never dont cant wont shouldnt mustnt without avoid instead rather stop")
_NEGATIONS_ANYWHERE = _set("nothing none nicht nichts kein keine pas ne rien não nada не")
_OBJECTIONS = _set("cancel keep leave forget nevermind nope")
# After these, a word is a name or a noun: "tag it delete", "the trash".
_NAMING = _set("tag tagged label labelled labeled name named rename call called mark folder prefix")
_DETERMINERS = _set("the a an this that my each every some")
_ASKING = _set("how why what whether if undo")
_PROPERTIES = _set(
    "tag tags prefix prefixes suffix label labels folder material materials texture textures"
    " rotation tilt yaw pitch roll scale scaling offset gap gaps spacing overlap colour color tint"
    " shadow shadows collision component components visibility intensity"
)
_CONTAINERS = _set("folder selection group layer view sight")
_OBJECT_ENDS = _set("and with that which whose in on under from at near tagged having without")
_REPEATING = _set("again same too also likewise repeat well")

_LONGEST_CLAUSE = 100

_QUOTED = re.compile(r"\"[^\"]*\"|“[^“”]*”|(?<!\w)'[^']*'(?!\w)")
_CLAUSE_END = re.compile(r"[,.;:!?\n]|\b(?:but|then|just)\b")
_NAME_PART = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|[0-9]+|[^\W_]")


def asks_to_delete(text: str) -> bool:
    """Whether some clause asks for actors to go: not "don't delete it", nor "remove the tag"."""
    return any(
        _deletes(words, at) and _is_meant(words, at)
        for words in _clauses(text)
        if len(words) <= _LONGEST_CLAUSE
        for at in range(len(words))
    )


def asks_to_repeat(text: str) -> bool:
    return any(_REPEATING.intersection(words) for words in _clauses(text))


def objects(text: str) -> bool:
    """Whether it holds a no of any kind."""
    refusals = _NEGATIONS | _NEGATIONS_ANYWHERE | _OBJECTIONS
    return any(refusals.intersection(words) for words in _clauses(text))


def names(text: str, name: str) -> bool:
    """Whether the text holds an actor's name, however it is spaced: "crate 1" names Crate_01."""
    parts = [
        f"0*{part.lstrip('0') or '0'}" if part.isdigit() else re.escape(part.casefold())
        for part in _NAME_PART.findall(name)
    ]
    pattern = r"[\W_]{0,3}".join(parts) or re.escape(name)
    return re.search(rf"(?<![a-z0-9_]){pattern}(?![a-z0-9_])", text.casefold()) is not None


def _clauses(text: str) -> Iterator[list[str]]:
    plain = re.sub("['’]", "", _QUOTED.sub(" quoted ", text.lower()))
    return (re.findall(r"\w+", clause) for clause in _CLAUSE_END.split(plain))


def _deletes(words: Sequence[str], at: int) -> bool:
    word = words[at]
    if word in _DELETED:
        before = words[:at]
        return not _WISHES.isdisjoint(before) and _PROPERTIES.isdisjoint(before)
    if word in _ALSO_NOUNS:
        return at == 0 or words[at - 1] in _BEFORE_VERBS
    mistyped = len(word) <= len("delete") and OSA.distance(word, "delete") == 1
    paired = any((word, later) in _DELETING_PAIRS for later in words[at + 1 : at + 3])
    return word in _DELETING or mistyped or paired or sorted(word) == sorted("remove")


def _is_meant(words: Sequence[str], at: int) -> bool:
    before, after = words[:at], words[at + 1 :]
    if (_NEGATIONS | _ASKING).intersection(before) or _NEGATIONS_ANYWHERE.intersection(words):
        return False
    if _NAMING.intersection(takewhile(lambda word: word != "and", reversed(before))):
        return False
    if before and before[-1] in _DETERMINERS and (after or words[at] not in _DELETED):
        return False
    if "from" in after and _CONTAINERS.intersection(after[after.index("from") :]):
        return False
    end = next((n for n, word in enumerate(after) if word in _OBJECT_ENDS), len(after))
    return _PROPERTIES.isdisjoint(after[:end])
