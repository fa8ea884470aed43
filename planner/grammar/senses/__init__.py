"""Settles the words that have two senses, by their neighbours."""

from planner.grammar.fillers import without_fillers
from planner.grammar.opinions import without_opinions
from planner.grammar.senses import edit_words, misheard, small_words
from planner.grammar.terms import Term, at
from planner.grammar.triples import join_numbers

_SENSES = edit_words.SENSES | small_words.SENSES | misheard.SENSES


def _is_polite_order(terms: list[Term]) -> bool:
    """ "Can this come up by 20?" asks for it to."""
    comes = any(
        t.key in ("come", "go") and at(terms, i + 1).fits("dir|num")
        for i, t in enumerate(terms[:4])
    )
    return comes and terms[0].key in ("can", "could")


def settle(terms: list[Term]) -> list[Term]:
    terms = without_opinions(without_fillers(terms))
    while terms and terms[0].fits("stop:comma"):  # what a greeting left behind
        del terms[0]
    if _is_polite_order(terms):
        terms[0] = terms[0].retagged("want", "polite")
    settled: list[Term] = []
    for i, term in enumerate(terms):
        sense = _SENSES[term.tag](terms, i) if term.tag in _SENSES else None
        settled += [term] if sense is None else sense
    return join_numbers(settled)
