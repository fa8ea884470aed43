"""Answers to simple questions about the selection."""

from collections.abc import Sequence

from planner.grammar.readings import NoEdit, Stop
from planner.grammar.targets import Site, titles
from planner.grammar.terms import Term
from planner.scene.actors import Actor
from planner.scene.wording import counted

_MOST_ROWS = 10
_FACTS = {
    "location": "field:location|field:height|degree:+z|axis",
    "rotation": "field:rotation|angle",
    "scale": "field:scale|degree:+scale",
    "tags": "keyword:tag",
    "folder": "keyword:folder",
    "components": "keyword:component",
}
_PLAIN = "ask:wh|mood:be|mood:asks|actor:pronoun|actor:named|link:of|link:owns|link:in|link:at|want"
_PLAIN += "|keyword:current|stop|level|verb:make|" + "|".join(_FACTS.values())
OPEN = NoEdit(
    "That is a question, so I changed nothing. I can tell you what is selected, and its location, "
    "rotation, scale and components. To have an edit made, ask for it directly.",
    open_question=True,
)


def _fact(actor: Actor, fact: str) -> str:
    value = getattr(actor, fact)
    if value is None:
        return f"{fact} unknown"
    if isinstance(value, tuple):
        value = ", ".join(str(getattr(item, "name", item)) for item in value)
    return f"{fact} {value if value != '' else 'none'}"


def answer(terms: Sequence[Term], site: Site) -> NoEdit:
    text = " ".join(term.key for term in terms)
    plain = all(
        t.fits(_PLAIN) or t.key in ("many", "do i", "does") or t.key.startswith("many ")
        for t in terms
    )
    mention = next((t.mention for t in reversed(terms) if t.mention and t.key != "many"), None)
    if not plain or mention is None or "why" in text.split():
        return OPEN
    facts = [fact for fact, tags in _FACTS.items() if any(term.fits(tags) for term in terms)]
    facts = facts or ["location"] * ("where" in text)
    if not site.scene.selection and not mention.names:
        return NoEdit("Nothing is selected.")
    try:
        actors = site.find(mention)
    except Stop:
        return OPEN
    if not facts:
        if "selection" not in mention.refs and "many" not in text:
            return OPEN
        return NoEdit(f"{counted(len(actors), 'actor')}: {titles(actors)}.")
    rows = [
        f"{a.title}: {'; '.join(_fact(a, fact) for fact in facts)}." for a in actors[:_MOST_ROWS]
    ]
    more = len(actors) - len(rows)
    return NoEdit("\n".join(rows + [f"And {more} more."] * (more > 0)))
