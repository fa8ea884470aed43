"""From a prompt to the terms that the parser reads."""

from planner.grammar.asides import without_asides
from planner.grammar.background import set_off
from planner.grammar.dictation import with_labels_joined, without_stutters
from planner.grammar.literals import mark_literals
from planner.grammar.mentions import gather
from planner.grammar.paraphrases import in_plain_words
from planner.grammar.readings import give_up
from planner.grammar.roster import Roster
from planner.grammar.senses import settle
from planner.grammar.tagged import with_tags_as_choices
from planner.grammar.terms import Term, to_terms
from planner.grammar.words import split_words

TOO_LONG = "That is too long for me to follow. Please ask for a few edits at a time."
_LONGEST_WITH_BACKGROUND = 400  # characters


def _looked_up(prompt: str, roster: Roster) -> list[Term]:
    words = split_words(prompt)
    if words is None:
        raise give_up(TOO_LONG)
    words = list(in_plain_words(list(with_labels_joined(without_stutters(words)))))
    return with_tags_as_choices(to_terms(words, roster.spaced_labels, roster.own_words))


def terms_of(prompt: str, roster: Roster) -> list[Term]:
    return gather(settle(mark_literals(_looked_up(prompt, roster))), roster)


def terms_past_background(prompt: str, roster: Roster) -> list[Term] | None:
    """A second way to read a request that opens with a statement, or has an aside."""
    if len(prompt) > _LONGEST_WITH_BACKGROUND:
        return None
    kept, asides = without_asides(_looked_up(prompt, roster))
    settled = settle(mark_literals(kept))
    terms = set_off(settled) or (settled if asides else None)
    return gather([*asides, *terms], roster) if terms else None
