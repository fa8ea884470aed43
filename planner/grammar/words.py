"""Stage one: text becomes words, numerals, quotations and marks."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import islice
from typing import Literal, NamedTuple

from planner.grammar.lexicon import KNOWN_WORDS

MAX_WORDS = 600

_LOOK_ALIKES = str.maketrans(
    dict.fromkeys("“”„«»″", '"')
    | dict.fromkeys("‘’`´′", "'")
    | dict.fromkeys("−–‑", "-")
    | dict.fromkeys("º˚", "°")
    | dict.fromkeys("\ufeff\u200b\u200c\u200d\ufe0f", "")
    | {"—": ",", "。": ".", "½": " 1/2", "¼": " 1/4", "¾": " 3/4"}
)
_DECORATION = re.compile(
    r"^[ \t]*(?:\d{1,2}[.)]|[*•]|-(?= +[A-Za-z]{2}))[ \t]+|\*\*|(?<!\S)[:;]-?[)D](?!\S)"
    r"|[🙏👍🙂😊😀😅😁👌✨🔥❤🚀💪😎😄😃😉🙌🤙😬😭😩🫡🥺💀]|<-+|\bFVector(?=\()",
    re.MULTILINE,
)
_TOKEN = re.compile(
    r"""(?<![\w'"])(?:"(?P<double>[^"\n]{1,200})"|'(?P<single>[^'\n]{1,200})'(?!\w))
      | (?:[\w/.]{1,60}')?(?P<path>/\w[\w/-]*(?:\.\w+)?)(?<![\d/]/\d)'?
      | (?P<numeral>\d+/\d+|(?:\d+(?:[.,]\d+)*|(?<![\w.])\.\d+)(?:[eE][-+]\d{1,2})?)
      | (?P<word>\#[\da-fA-F]{6}\b|[^\W\d]\w*(?:(?:[-/']|(?<=[a-z])\.(?=[A-Z]+_))[^\W\d]\w*)*)
      | (?P<mark>~~|//|->|=>|==|[-+*]=|\.{2,}|\S|\n)""",
    re.VERBOSE,
)
# "x100", "up50" and the "x2" of "2x2": a short word run into its number.
_RUN_TOGETHER = re.compile(
    r"(?<![^\W\d])(?<!_)(x|y|z|m|ft|up|down|left|right|yaw|pitch|roll|by|slot)(?=\d)", re.IGNORECASE
)
RUN_IN = "\u2009"  # the space put between them, which normalising has taken out of the prompt
_LETTER_RANGE = re.compile(r"(\w{1,60}_[A-Za-z])-(\w+_[A-Za-z]|[A-Za-z])")  # "Pillar_A-D"
_THOUSANDS = re.compile(r"[1-9]\d?,\d{3}(?:\.\d+)?")
_BRACKETS = frozenset("()[]{}~")

Kind = Literal["word", "numeral", "quote", "path", "mark"]


class Excerpt(NamedTuple):
    """Where in the prompt something was typed."""

    prompt: str
    start: int
    end: int


class Word(NamedTuple):
    kind: Kind
    text: str  # as typed
    key: str  # as looked up: lower case, without apostrophes; a numeral as Python reads it
    joined: bool = False  # no space before it
    typed: Excerpt | None = None


def _numerals(text: str, joined: bool) -> Iterator[Word]:
    """A comma in a numeral marks thousands, or decimals, or separates a vector's parts."""
    parts = text.split(",")
    if _THOUSANDS.fullmatch(text):
        yield Word("numeral", text, text.replace(",", ""), joined)
    elif len(parts) == 2 and "." not in text and (len(parts[1]) != 3 or parts[0] == "0"):
        yield Word("numeral", text, ".".join(parts), joined)
    else:
        for index, part in enumerate(parts):
            if index:
                yield Word("mark", ",", ",", True)
            readable = part.count(".") < 2 and len(part) < 25
            yield Word("numeral" if readable else "word", part, part, joined or index > 0)


def _letters(text: str, joined: bool) -> Iterator[Word]:
    if text.lower() in ("dx", "dy", "dz"):
        yield from (Word("word", text[1], text[1].lower()), Word("word", "by", "by"))
        return
    if "-" in text and (ends := _LETTER_RANGE.fullmatch(text)):
        yield from (Word("word", part, part.lower()) for part in (ends[1], "through", ends[2]))
        return
    key = text.lower().replace("'", "")
    if text.lower() in ("we'll", "he'll", "she'll"):  # not "well", "hell" and "shell"
        key = "ill"
    pieces = text.replace("/", "-").split("-")
    if (
        len(pieces) > 1
        and all(piece.lower() in KNOWN_WORDS for piece in pieces)
        and ("/" not in text or all(len(piece) == 1 for piece in pieces))
    ):
        yield from (Word("word", piece, piece.lower()) for piece in pieces)
        return
    if text.lower().endswith("'s") and key not in ("its", "lets", "thats", "whats", "theres"):
        yield Word("word", text[:-2], key[:-1], joined)
        yield Word("mark", "'s", "'s", True)
    else:
        yield Word("word", text, key, joined)


def _words_in(match: re.Match[str]) -> Iterator[Word]:
    text = match.string
    kind = match.lastgroup or "mark"
    found = match[kind]
    joined = match.start() > 0 and not text[match.start() - 1].isspace()
    if kind in ("double", "single"):
        yield Word("quote", found.strip(), "")
    elif kind == "path":
        yield Word("path", found, "")
    elif kind == "numeral":
        # In "1,5,-2" or "-2,1,5" the commas separate; only a numeral on its own has decimals.
        listed = text[match.end() : match.end() + 2] == ",-" or (
            text[max(match.start() - 2, 0) : match.start()] == ",-"
        )
        pieces = re.split("(,)", found) if listed else [found]
        for piece in pieces:
            yield from [Word("mark", ",", ",")] if piece == "," else _numerals(piece, joined)
    elif kind == "word":
        yield from _letters(found, joined)
    elif found == "-=":
        yield from (Word("word", "by", "by"), Word("mark", "-", "-"))
    elif found == "\n" or found.startswith("..."):
        yield Word("mark", found, ",")
    else:
        yield Word("mark", found, found, joined)


def _scan(text: str) -> Iterator[Word]:
    for match in _TOKEN.finditer(text):
        typed = Excerpt(text, *match.span())
        for kind, written, key, joined, _ in _words_in(match):
            yield Word(kind, written, key, joined, typed)


def split_words(prompt: str) -> list[Word] | None:
    """The prompt's words, or None if there are too many to be a request that rules can read."""
    text = unicodedata.normalize("NFKC", prompt.translate(_LOOK_ALIKES)).replace("''", '"')
    if text.startswith("1)") and "(" not in text:  # a numbered list on one line
        text = re.sub(r"(?<=\s)\d\)", ";", text)
    text = _DECORATION.sub(" ", text)
    # Quotations are the odd-numbered pieces, and stay as typed.
    pieces = re.split(r'("[^"\n]{1,200}")', text)
    pieces[::2] = [_RUN_TOGETHER.sub(rf"\1{RUN_IN}", piece) for piece in pieces[::2]]
    words = list(islice(_scan("".join(pieces)), MAX_WORDS + 1))
    if len(words) > MAX_WORDS:
        return None
    # On its own, ">" quotes someone or compares; it is no bracket.
    brackets = _BRACKETS | ({"<", ">"} if "<" in text and ">" in text else set())
    return [word for word in words if word.key not in brackets]
