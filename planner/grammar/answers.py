"""Answers to simple questions about the selection."""

from collections.abc import Sequence
from dataclasses import replace

from planner.grammar.mentions import Mention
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


def _census(site: Site) -> NoEdit:
    if not site.scene.level.complete:
        selected = counted(len(site.scene.selection), "actor")
        return NoEdit(f"This editor sends only its selection, which is {selected}.")
    actors = list(site.scene.level)
    return NoEdit(f"The level has {counted(len(actors), 'actor')}: {titles(actors)}.")


def _asked_about(terms: Sequence[Term]) -> Mention | None:
    """What is asked about. In "how many crates", "many" was gathered as part of the name."""
    mention = next((t.mention for t in reversed(terms) if t.mention and t.key != "many"), None)
    if mention is None:
        return None
    names = [replace(n, words=tuple(w for w in n.words if w != "many")) for n in mention.names]
    return replace(mention, names=tuple(name for name in names if name.words))


def answer(terms: Sequence[Term], site: Site) -> NoEdit:
    text = " ".join(term.key for term in terms)
    plain = all(
        t.fits(_PLAIN)
        or t.key in ("many", "do i", "do we", "does", "there")
        or t.key.startswith("many ")
        for t in terms
    )
    mention = _asked_about(terms)
    if plain and any(term.tag == "level" for term in terms) and not (mention and mention.names):
        return _census(site) if terms[0].key in ("what", "whats", "list", "how") else OPEN
    counts = terms[0].key in ("list", "count") or "many" in text
    if plain and counts and mention and not mention.names and not mention.refs - {"all"}:
        return _census(site)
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
        if "selection" not in mention.refs and not counts:
            return OPEN
        return NoEdit(f"{counted(len(actors), 'actor')}: {titles(actors)}.")
    rows = [
        f"{a.title}: {'; '.join(_fact(a, fact) for fact in facts)}." for a in actors[:_MOST_ROWS]
    ]
    more = len(actors) - len(rows)
    return NoEdit("\n".join(rows + [f"And {more} more."] * (more > 0)))
