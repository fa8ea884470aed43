"""The way through the grammar: words, terms, clauses, typed edits, targets, commands."""

from collections.abc import Callable, Sequence

from pydantic import ValidationError

from planner.grammar import mood
from planner.grammar.answers import answer
from planner.grammar.lexer import terms_of, terms_past_background
from planner.grammar.parser import Parser
from planner.grammar.planning import plan
from planner.grammar.readings import Edit, NoEdit, Question, Reading, Stop
from planner.grammar.roster import Roster
from planner.grammar.suggestions import suggest
from planner.grammar.targets import Site
from planner.grammar.terms import Term
from planner.scene.level import CannotApply
from planner.scene.scene import Scene, Turn
from planner.wire.errors import explain

_TermsIn = Callable[[str, Roster], list[Term] | None]
_READY = 'Tell me what to change, such as "move it up 50" or "rotate Crate_01 90 degrees".'


def understand(prompt: str, scene: Scene, history: Sequence[Turn] = ()) -> Reading:
    """What a request asks for. It is an `Edit` only if every word was accounted for.

    `history` is newest first, and is read only when the request leans on it.
    """
    reading = _read(terms_of, prompt, scene, history)
    if not isinstance(reading, Edit):
        second = _read(terms_past_background, prompt, scene, history)
        return second if isinstance(second, Edit) else reading
    return reading


def _read(terms_in: _TermsIn, prompt: str, scene: Scene, history: Sequence[Turn]) -> Reading:
    roster = Roster(scene)
    try:
        return _understand(terms_in(prompt, roster) or [], roster, prompt, history)
    except Stop as stop:
        return stop.reading
    except CannotApply as reason:
        return Question(str(reason)) if str(reason).endswith("?") else NoEdit(str(reason))
    except ValidationError as error:
        return NoEdit(f"The editor would refuse that: {explain(error)}.")


def _understand(terms: list[Term], roster: Roster, prompt: str, history: Sequence[Turn]) -> Reading:
    scene = roster.scene
    if all(term.fits("stop|want|remark|mood:asks") for term in terms):
        return NoEdit(_READY)
    if mood.is_question(terms):
        return answer(terms, Site(scene, prompt, history))
    if objection := mood.objection(terms):
        return NoEdit(objection)
    if suggestion := suggest(terms, Site(scene, prompt, history)):
        return suggestion
    request = Parser(roster, history).parse(terms)
    if request.said or request.undoes:
        return plan(request, scene, prompt, history)
    if request.limits:
        return NoEdit("Understood. I changed nothing.")
    return Question("What should I change, and by how much?")
