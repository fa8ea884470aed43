"""Gathers the terms that speak of actors ("all four of these crates") into single terms."""

import re
from dataclasses import dataclass, replace

from planner.grammar.lexicon import COLOURS
from planner.grammar.roster import Roster, Words, parts
from planner.grammar.terms import Term, at, extent, joined

_EXACT = "name|text|path"
_THING = "noun|class|solid"
_DESCRIBING = f"{_THING}|word|variant"
_OPENS_A_MENTION = f"ref|extreme|anything|underscore|{_EXACT}|{_DESCRIBING}"
_SIZES = ("big", "large", "small", "little", "tall", "short")
_LOOKS_BACK = frozenset({"it", "its", "them", "their", "they", "em", "that", "those", "itself"})
_AGREES = ("goes", "gets", "moves", "belongs", "lives", "faces", "points")
_SUFFIX = re.compile(r"(.*?[_ ]|.*?(?=\d+$))(\d+|[A-Za-z])")


@dataclass(frozen=True, slots=True)
class Name:
    text: str  # as the editor would have to find it
    words: Words
    exact: bool = False  # typed as a label: quoted, or with an underscore or a digit
    likely: bool = False  # it could be a label, though the level is not known
    loose: bool = False  # "the fence": more a description than a label
    plural: bool = False
    head: Term | None = None  # the last noun in it


@dataclass(frozen=True, slots=True)
class Mention:
    text: str = ""
    refs: frozenset[str] = frozenset()
    names: tuple[Name, ...] = ()
    count: int | None = None
    extreme: str = ""
    tag: str = ""  # "everything tagged Loot"
    indefinite: bool = False  # "a crate"
    looks_back: bool = False  # "it" and "them" may mean what the last clause was about
    also: "Mention | None" = None  # "this and Bench"
    excepted: "Mention | None" = None

    @property
    def is_several(self) -> bool:
        listed = len(self.names) > 1 or any(name.plural for name in self.names)
        return listed or bool(self.refs & {"them", "both"})

    @property
    def is_pronoun(self) -> bool:
        narrowed = self.extreme or self.tag or self.excepted
        return not (self.names or narrowed or "rest" in self.refs)


def _is_whole(term: Term) -> bool:
    return term.fits("num:bare") and not term.signed and term.number.is_integer()


def _suffix(term: Term) -> str | None:
    if _is_whole(term) and 0 <= term.number < 1000:
        return term.text.zfill(2) if term.text.isdecimal() else f"{term.number:02.0f}"
    letter = term.fits("word|a") and len(term.text) == 1 and term.text.isalpha()
    return term.text.upper() if letter else None


def _sibling(name: Name, suffix: str) -> Name | None:
    match = _SUFFIX.fullmatch(name.text)
    if not match or match[2].isdecimal() != suffix.isdecimal():
        return None
    text = match[1] + (str(int(suffix)).zfill(len(match[2])) if suffix.isdecimal() else suffix)
    return replace(name, text=text, words=(*name.words[:-1], *parts(suffix)))


def _between(first: Name, last: Name) -> list[Name] | None:
    """The names after `first`, up to and with `last`."""
    a, b = _SUFFIX.fullmatch(first.text), _SUFFIX.fullmatch(last.text)
    if not a or not b or a[1].lower() != b[1].lower() or a[2].isdecimal() != b[2].isdecimal():
        return None
    if a[2].isdecimal():
        suffixes = [str(n) for n in range(int(a[2]) + 1, int(b[2]) + 1)[:1001]]
    else:
        suffixes = [chr(n) for n in range(ord(a[2].upper()) + 1, ord(b[2].upper()) + 1)]
    names = [name for suffix in suffixes if (name := _sibling(first, suffix))]
    return names if 0 < len(names) <= 1000 else None


class _Gatherer:
    def __init__(self, terms: list[Term], roster: Roster) -> None:
        self._terms, self._roster = terms, roster
        self._numbers = sum(term.fits("num|vec") for term in terms)
        self._moves = any(term.fits("verb:move|verb:put|verb:align|verb:snap") for term in terms)

    def _at(self, i: int) -> Term:
        return at(self._terms, i)

    def _is_count(self, i: int, *, after_ref: bool) -> bool:
        term, after = self._at(i), self._at(i + 1)
        if not _is_whole(term) or not (after_ref or term.definite or after.fits("ref:selection")):
            return False
        if after.form == "plural" or after.fits("anything|ref:selection|extreme"):
            return True
        if after.fits("link:of") and self._at(i + 2).fits("ref"):
            return True
        if term.number == 1:
            return term.definite and after.fits(_THING)
        if term.text.isalpha() and term.number < 10 and self._at(i - 1).fits("ref:rest|ref:all"):
            return True
        spelled_or_spare = term.text.isalpha() or self._numbers > 1 or after.fits("want")
        return term.number == len(self._roster.scene.selection) and spelled_or_spare

    def _determiners(self, i: int) -> tuple[Mention, int]:
        mention = Mention()
        while True:
            term, after = self._at(i), self._at(i + 1)
            if term.fits("ref") and not (
                {"it", "one"} & mention.refs and term.value != "selection"
            ):
                back = term.key in _LOOKS_BACK or mention.looks_back
                mention = replace(mention, refs=mention.refs | {term.value}, looks_back=back)
            elif term.fits("extreme"):
                mention = replace(mention, extreme=term.value)
            elif self._is_count(i, after_ref=bool(mention.refs - {"it", "one", "its"})):
                mention = replace(mention, count=int(term.number))
            elif mention == Mention() and not term.fits("anything"):
                return mention, i
            elif term.fits("anything") or (term.key == "one" and not after.fits("dir|link:on")):
                mention = replace(mention, text=term.text)
            elif term.key == "one" and (mention.extreme or self._numbers > 1):
                pass
            elif not (term.fits("link:of|link:in") and self._continues(mention, term, after)):
                return mention, i
            i += 1

    @staticmethod
    def _continues(mention: Mention, link: Term, after: Term) -> bool:
        if link.value == "in":
            return after.fits("ref:selection")
        return after.fits(f"ref|{_THING}") and not mention.refs & {"it", "one"}

    def _description_end(self, i: int) -> int:
        end = i
        while end < i + 6:
            term, after = self._at(end), self._at(end + 1)
            sized = term.key in _SIZES and (
                after.fits(_THING) or after.key == "one" or (end > i and self._numbers > 0)
            )
            if (end > i and term.definite) or not (term.fits(f"{_DESCRIBING}|underscore") or sized):
                break
            if end > i and (_suffix(term) or self._is_a_look(i, end)):
                break
            end += 1
        return end

    def _is_a_look(self, start: int, i: int) -> bool:
        """In "make the statue gold", the name ends before the material or colour."""
        term = self._at(i)
        if not self._at(i - 1).fits(_THING) or not term.fits("word"):
            return False
        look = term.value in COLOURS or self._roster.is_material((term.value,))
        whole = self._words(start, i + 1)
        return look and not self._roster.knows(whole) and not self._roster.is_material(whole)

    def _words(self, start: int, end: int) -> Words:
        terms = (term for term in self._terms[start:end] if term.tag != "underscore")
        typed = (term.value if term.tag == "noun" and term.value else term.text for term in terms)
        return tuple(word for text in typed for word in parts(text.lower()))

    def _numbered(self, words: Words, i: int) -> tuple[str, int] | None:
        """The "zero two" of "crate zero two"."""
        marked = self._at(i).fits("number") or self._at(i - 1).fits("underscore")
        i += self._at(i).fits("number")
        if self._at(i).key in ("zero", "0", "o") and _is_whole(self._at(i + 1)):
            marked, i = True, i + 1
        term = self._at(i)
        suffix = _suffix(term)
        if suffix is None:
            return None
        if term.tag == "a" and not self._at(i + 1).fits("nothing|stop|dir|verb|want|link"):
            return (suffix, i + 1) if term.text == "A" and term.capital else None
        small = term.number < 10 and self._numbers > 1 and not self._at(i - 1).definite
        sure = marked or term.tag != "num" or (term.text.startswith("0") and term.number > 0)
        return (
            (suffix, i + 1) if sure or small or self._roster.knows(words + parts(suffix)) else None
        )

    def _name(self, i: int) -> tuple[Name, int] | None:
        first = self._at(i)
        if first.fits(_EXACT):
            end = i + 1 + (first.definite and self._at(i + 1).key == "one")  # "the Crate_02 one"
            likely = first.tag != "name" or "/" not in first.text  # "Pillar_A/B" is two labels
            return Name(first.text, parts(first.text), exact=True, likely=likely), end
        end = self._description_end(i)
        terms = [term for term in self._terms[i:end] if term.tag != "underscore"]
        if not terms:
            return None
        head = next((term for term in reversed(terms) if term.fits(_THING)), None)
        words, plural = self._words(i, end), terms[-1].form == "plural"
        if head and (numbered := self._numbered(words, end)):
            stem = "_".join(term.text for term in terms)
            stem = stem.removesuffix("s") if plural else stem
            text = f"{stem}_{numbered[0]}"
            return Name(text, parts(text.lower()), likely=True, head=head), numbered[1]
        capitals = all(term.capital for term in terms)
        compound = first.fits("noun") and all(t.fits("noun|variant|degree") for t in terms)
        nothing_selected = not self._roster.scene.selection
        # Dictation's "camera intro". With no selection, a name that matches nothing does no harm.
        spoken = nothing_selected and len(terms) == 2 and first.fits("class") and not first.definite
        compound |= spoken and " " not in first.text and not self._at(i - 1).fits("a|num")
        underscored = compound or len(terms) < end - i
        common = terms[-1].fits(_THING) and (len(terms) == 1 or nothing_selected)
        text = ("_" if underscored else " ").join(term.text for term in terms)
        if first.fits("class") and len(terms) == 1 and " " in text:  # labelled like its class
            text, common = first.value, first.definite
        name = Name(
            text=text,
            words=words,
            likely=not plural and (capitals or underscored or common),
            loose=first.definite and not capitals,
            plural=plural or (head is None and terms[-1].key.endswith("s") and not capitals),
            head=head,
        )
        return name, end + (
            self._at(end).key == "one"
            and terms[-1].fits("degree|word|noun")
            and (self._numbers < 2 or not terms[-1].fits("noun"))
        )

    def _more_names(self, last: Name, i: int) -> tuple[list[Name], int] | None:
        if not (last.likely or last.head):
            return None
        link = self._at(i)
        ranged = link.fits("link:through") or (
            link.fits("link:to") and (self._numbers > 0 or not self._moves)
        )
        if not ranged and not link.fits("stop:and|stop:comma"):
            return None
        i += 1 + (link.fits("stop:comma") and self._at(i + 1).fits("stop:and"))
        term, suffix = self._at(i), _suffix(self._at(i))
        found = None if suffix else self._name(i)
        short = term.number < 10 and self._numbers > 1 and not last.exact
        if suffix and (
            term.tag != "num" or term.text[0] == "0" or short or link.value == "through"
        ):
            sibling = _sibling(last, suffix) if term.text != "a" else None
            found = (sibling, i + 1) if sibling else None
        if not found or not (found[0].likely or found[0].head) or self._opens_a_clause(i, found[1]):
            return None
        names = _between(last, found[0]) if ranged else [found[0]]
        return (names, found[1]) if names else None

    def _opens_a_clause(self, start: int, end: int) -> bool:
        """In "delete Crate_01 and Crate_02 stays", the second name is not one of a list."""
        after, earlier = self._at(end), self._terms[max(start - 8, 0) : start]
        finite = after.fits("want|mood:be|mood:stays|remark|ask:whether") or after.key in _AGREES
        lead = next((term for term in reversed(earlier) if term.fits("verb|mood|stop:end")), after)
        return finite and lead is not after and lead.fits("verb")

    def _takes_name(self, mention: Mention, name: Name, start: int, end: int) -> bool:
        """Whether a name belongs to the pronoun before it: "this crate", not "make this gold"."""
        if not mention.refs:
            return True
        if self._at(start - 1).key in ("it", "them", "em", "its", "their", "one", "this one"):
            return False
        if mention.refs <= {"all", "both"} or self._at(start - 1).fits("link"):
            return True
        if self._at(start).definite or name.exact:
            return name.exact and self._roster.selected(name.words)
        is_asset = self._at(end).fits("field:material|field:mesh|keyword:component")
        return not is_asset and (self._roster.selected(name.words) or self._at(start).fits(_THING))

    def mention(self, start: int) -> tuple[Mention, int] | None:
        first = self._at(start)
        if not (first.fits(_OPENS_A_MENTION) or first.key in _SIZES or _is_whole(first)):
            return None
        mention, i = self._determiners(start)
        i += self._at(i).fits("keyword:named") and i > start
        found = self._name(i)
        if found and self._takes_name(mention, found[0], i, found[1]):
            names, i = [found[0]], found[1]
            while more := self._more_names(names[-1], i):
                names, i = names + more[0], more[1]
            i += self._at(i).fits("anything")
            scope = i + self._at(i).fits("link:in|link:of|link:from")
            if (
                self._at(scope).fits("ref:selection")
                or (scope > i and self._at(scope).key == "these")
            ) and not names[0].exact:
                mention, i = replace(mention, refs=mention.refs | {"selection"}), scope + 1
            if self._at(i).key in ("both", "all") and len(names) > 1:
                i += 1
            indefinite = self._at(start - 1).fits("a") and start > 0
            mention = replace(mention, names=tuple(names), indefinite=indefinite, looks_back=False)
        elif (
            mention.refs
            and self._at(i).fits("stop:and")
            and (
                self._at(i + 1).fits("name")
                or (self._at(i + 1).fits("noun") and self._at(i + 1).capital)
            )
            and (other := self.mention(i + 1))
            and not self._opens_a_clause(i + 1, other[1])
        ):
            mention, i = replace(mention, also=other[0]), other[1]
        if self._at(i).fits("tagged") and i > start and len(mention.names) < 2 and not mention.also:
            mention, i = replace(mention, tag=self._at(i).text, looks_back=False), i + 1
            if self._at(i).fits("link:in") and self._at(i + 1).fits("ref:selection"):
                mention, i = replace(mention, refs=mention.refs | {"selection"}), i + 2
        return (replace(mention, text=joined(self._terms[start:i])), i) if i > start else None


def gather(terms: list[Term], roster: Roster) -> list[Term]:
    gatherer, gathered, i = _Gatherer(terms, roster), [], 0
    while i < len(terms):
        found = gatherer.mention(i)
        if found is None:
            gathered.append(terms[i])
            i += 1
            continue
        mention, end = found
        known = not all(term.fits("word") for term in terms[i:end])
        value = "pronoun" if mention.is_pronoun else "named" if known else "unknown"
        gathered.append(
            replace(
                terms[i],
                tag="actor",
                value=value,
                text=mention.text,
                mention=mention,
                typed=extent(terms[i:end]),
            )
        )
        i = end
    return gathered
