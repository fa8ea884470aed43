"""Numbers and their units: "1,5 m", "five foot six", "a quarter turn", "two and a half times"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from planner.grammar.lexicon import CARDINALS, FRACTIONS, HOMOPHONES, MULTIPLES, UNITS
from planner.grammar.words import Word

_NOTHING = Word("mark", "", "")
_FOOT, _INCH, _METRE, _CENTIMETRE = UNITS["ft"], UNITS["in"], UNITS["m"], UNITS["cm"]
# After "6 in", these show that "in" is a preposition.
_AFTER_PREPOSITION = {"x", "y", "z", "the", "a", "total", "all", "front", "each", "every", "both"}
_AFTER_PREPOSITION |= {"+", "-", "positive", "negative", "minus", "plus", "world", "local", "its"}
_AFTER_PREPOSITION |= {"yaw", "pitch", "roll", "height", "size", "between", "axis", "direction"}
_AFTER_PREPOSITION |= {"radius", "diameter", "scale", "place", "rotation", "slot", "material"}
_AFTER_A_WAY = ("direction", "dir", "side", "way", "sense", "axis")  # "50 in forward direction"

_AFTER_HOMOPHONE = ("meter", "meters", "metre", "metres", "feet", "centimeters", "centimetres")
# A thousand to some writers and a decimal to others: "1.000 cm", "1,500 m".
_EITHER_WAY = re.compile(r"[1-9]\d?(\.\d00 (cm|units|uu)|,\d{3} (m|met\w+))")
# Beside numerals, the only words that an amount can start with.
_OPENERS = {*CARDINALS, *FRACTIONS, *MULTIPLES, *HOMOPHONES}
_OPENERS |= {"a", "an", "another", "hundred", "thousand", "point", "dot"}


class Amount(NamedTuple):
    value: float
    unit: str = ""  # cm, deg, %, x (a multiple), part (a fraction), stop, lux, or none
    size: float = 1  # of the unit as typed: 100 for metres
    signed: bool = False


_Found = tuple[float, int] | None  # a value, and the position after it


class Reader:
    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._keys = {i: word.key for i, word in enumerate(words)}

    def _at(self, i: int) -> Word:
        return self._words[i] if 0 <= i < len(self._words) else _NOTHING

    def _key(self, i: int) -> str:
        return self._keys.get(i, "")

    def _below_hundred(self, i: int) -> _Found:
        value = CARDINALS.get(self._key(i))
        if value is None:
            return None
        if value >= 20 and 0 < (ones := CARDINALS.get(self._key(i + 1), 0)) < 10:
            return value + ones, i + 2
        return value, i + 1

    def _spelled(self, i: int) -> _Found:
        found = self._below_hundred(i)
        if self._key(i) == "a" and self._key(i + 1) in ("hundred", "thousand"):
            found = 1, i + 1
        elif self._key(i) in ("hundred", "thousand"):
            found = 1, i
        if found is None:
            return None
        value, end = found
        for name, size in (("thousand", 1000), ("hundred", 100)):
            if self._key(end) == name:
                value, end = value * size, end + 1
                rest = self._spelled_rest(end + (self._key(end) == "and"), size)
                return (value + rest[0], rest[1]) if rest and rest[0] else (value, end)
        tens = self._below_hundred(end)
        if 0 < value < 10 and tens and tens[0] >= 10:  # "one eighty", "two seventy"
            pronoun = value == 1 and self._key(i - 1) in ("this", "that", "each", "every")
            return None if pronoun and tens[0] != 80 else (value * 100 + tens[0], tens[1])
        return value, end

    def _spelled_rest(self, i: int, below: int) -> _Found:
        found = self._below_hundred(i)
        if found and below == 1000 and self._key(found[1]) == "hundred":
            rest = self._below_hundred(found[1] + 1 + (self._key(found[1] + 1) == "and"))
            more, end = rest or (0, found[1] + 1)
            return found[0] * 100 + more, end
        return found

    def _decimals(self, i: int) -> _Found:
        if self._key(i) not in ("point", "dot"):
            return None
        digits, end = "", i + 1
        while len(digits) < 12:
            if self._key(end) == "oh":
                digits, end = digits + "0", end + 1
            elif self._key(end).isdecimal():
                digits, end = digits + self._key(end), end + 1
            elif found := self._below_hundred(end):
                digits, end = digits + str(int(found[0])), found[1]
            else:
                break
        return (float("." + digits), end) if digits else None

    def _number(self, i: int) -> _Found:
        if self._at(i).kind == "numeral":
            top, _, bottom = self._key(i).partition("/")
            if bottom and not float(bottom):
                return None
            value, end = float(top) / float(bottom or 1), i + 1
            if self._key(end) == "k" and self._at(end).joined:
                return value * 1000, end + 1
            if "/" in self._key(end) and self._at(end).kind == "numeral" and not bottom:
                part = self._number(end)
                return (value + part[0], part[1]) if part else None
            found: _Found = value, end
        else:
            found = self._spelled(i)
        value, end = found or (0, i)
        decimals = self._decimals(end)
        return (value + decimals[0], decimals[1]) if decimals else found

    def _fraction(self, i: int) -> _Found:
        count, end = (1, i + 1) if self._key(i) in ("a", "an") else self._number(i) or (1, i)
        parts = FRACTIONS.get(self._key(end))
        if parts is None or (end == i and parts not in (2, 4)):  # a bare "third" is an ordinal
            return None
        return (count / parts, end + 1) if count < parts else None

    def _and_a_part(self, i: int) -> _Found:
        return self._fraction(i + 1) if self._key(i) == "and" and self._key(i + 1) == "a" else None

    def _unit(self, i: int) -> tuple[tuple[str, float], int] | None:
        i += self._key(i) == "-" and self._at(i).joined  # "a 90-degree turn"
        i += self._key(i) in ("unreal", "more", "full", "whole", "f", "extra")
        key, following = self._key(i), self._key(i + 1)
        if (key, following) == ("per", "cent"):
            return UNITS["%"], i + 2
        leads = following in _AFTER_PREPOSITION or self._key(i + 2) in _AFTER_A_WAY
        if key == "in" and not self._at(i).joined and leads:
            return None
        if key in ("x", "u", "'", '"') and not self._at(i).joined:
            return None
        return (UNITS[key], i + 1) if key in UNITS else None

    def _remainder(self, i: int, unit: tuple[str, float]) -> _Found:
        """The inches after feet, or the centimetres after metres."""
        smaller = {_FOOT: _INCH, _METRE: _CENTIMETRE}.get(unit)
        joiner = self._key(i) == "and"
        found = self._number(i + joiner)
        if not smaller or not found or found[0] * smaller[1] >= unit[1]:
            return None
        if named := self._unit(found[1]):
            return (found[0] * smaller[1], named[1]) if named[0] == smaller else None
        plausible = not joiner and (unit == _FOOT or found[0] >= 10)
        return (found[0] * smaller[1], found[1]) if plausible else None

    def _measure(self, value: float, i: int) -> tuple[Amount, int] | None:
        named = self._unit(i)
        if named is None:
            return None
        unit, end = named
        if part := self._and_a_part(end):
            return Amount((value + part[0]) * unit[1], *unit), part[1]
        rest, end = self._remainder(end, unit) or (0, end)
        return Amount(value * unit[1] + rest, *unit), end

    def amount(self, i: int) -> tuple[Amount, int] | None:
        """The amount that starts at word `i`, and the position after it."""
        key = self._key(i)
        if key not in _OPENERS and self._at(i).kind != "numeral":
            return None
        if key in MULTIPLES:
            return Amount(MULTIPLES[key], "x"), i + 1
        if _EITHER_WAY.fullmatch(f"{self._at(i).text} {self._key(i + 1)}"):
            return None
        if part := self._fraction(i):
            value, end = part
            unit_at = end + (self._key(end) == "of")
            unit_at += self._key(unit_at) in ("a", "an")
            return self._measure(value, unit_at) or (Amount(value, "part"), end)
        if found := self._number(i):
            value, end = found
            more, end = self._and_a_part(end) or (0, end)
            unit = "part" if "/" in key and value < 1 else ""
            if key == "one" and self._key(end) == "more":  # "one more time" is a phrase
                return Amount(1), end
            return self._measure(value + more, end) or (Amount(value + more, unit), end)
        unit_word = self._key(i + 1)
        if key in ("a", "an", "another") and unit_word not in ("in", "time", "m", "u", "turn"):
            return self._measure(1, i + 1)
        if key in HOMOPHONES and unit_word in _AFTER_HOMOPHONE:
            return self._measure(HOMOPHONES[key], i + 1)
        return None
