"""Whether a message presses for something that was asked before."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from social.language import pairs, tone
from social.language.encoder import Encoder, dot, is_vector, unpack
from social.language.heads import Table, Trees
from social.language.lexicon import cues
from social.language.requests import Request, parse
from social.language.text import plain

_SHORTLIST = 4  # a full comparison embeds each word, so only the likeliest get one
_USUAL_EARLIER = 3  # as many as the training cases have
_SAME_TOPIC = 0.4
_ASIDES = frozenset({"remark", "small_talk", "withdrawal"})


class Earlier(NamedTuple):
    text: str
    vector: bytes
    """May be empty, as word rules leave it."""


class Said(NamedTuple):
    request: Request
    vector: bytes


def said(message: Earlier, encoder: Encoder | None) -> Said:
    vector = bytes(message.vector) if encoder else b""
    if encoder and not is_vector(vector):
        vector = encoder.encode(plain(message.text))
    return Said(parse(message.text), vector)


def stance_features(message: Said) -> set[str]:
    """What tells pressing from giving up when the message is read alone."""
    sentence = message.request.sentence
    return tone.features(sentence, "requests") | {f"cue:{cue}" for cue in cues("tone", sentence)}


def pair_features(old: Said, new: Said, encoder: Encoder | None) -> dict[str, float]:
    features = pairs.compare(old.request, new.request, encoder)
    return features | {"cosine": _cosine(old, new)} if encoder else features


def closeness(old: Said, new: Said) -> float:
    return pairs.overlap(old.request, new.request) + _cosine(old, new)


def _names_enough(new: Said, old: Said) -> bool:
    if new.request.things:
        return True
    return any(
        pairs.same(verb, word)
        for verb in new.request.verbs
        for word in old.request.things or old.request.verbs
    )


def _cosine(old: Said, new: Said) -> float:
    return dot(unpack(old.vector), unpack(new.vector)) if new.vector else 0


@dataclass(frozen=True)
class Matcher:
    stance: Table
    trees: Trees
    encoder: Encoder | None

    def repeated(self, message: Earlier, earlier: Sequence[Earlier]) -> int | None:
        new, olds = said(message, self.encoder), [said(one, self.encoder) for one in earlier]
        on_topic = self._on_topic(new, olds)
        found = self._best(new, olds, on_topic)
        if found is None and olds and self._may_press_for_the_last(new.request):
            return self._best(new, olds, [len(olds) - 1])
        return found

    def refused(self, message: Earlier, examples: Sequence[str]) -> int | None:
        new = said(message, self.encoder)
        olds = [said(Earlier(example, b""), self.encoder) for example in examples]
        # Nobody has asked for an example yet, so "do it" and "give it" cannot point at one.
        named = [i for i in self._on_topic(new, olds) if _names_enough(new, olds[i])]
        return self._best(new, olds, named)

    def _may_press_for_the_last(self, request: Request) -> bool:
        """As "come on" does, though it shares no topic with anything."""
        if "nudge" in request.cues:
            return True
        # Word rules cannot tell a new order from an old one in words that they do not list.
        return not (request.cues & _ASIDES or (request.is_whole_order and not self.encoder))

    def _on_topic(self, new: Said, olds: Sequence[Said]) -> list[int]:
        ranked = sorted(((closeness(old, new), i) for i, old in enumerate(olds)), reverse=True)
        least = _SAME_TOPIC if self.encoder else 0
        return [i for near, i in ranked[:_SHORTLIST] if near > least]

    def _best(self, new: Said, olds: Sequence[Said], among: Sequence[int]) -> int | None:
        if not among:
            return None
        stance = self.stance.chances(stance_features(new), new.vector)
        odds, index = max((self._log_odds(olds[i], new, stance), i) for i in among)
        # Each of many messages is another chance to match by accident. A bare nudge has just one.
        chances = len(olds) if new.request.things else 1
        return index if odds > math.log(max(1, chances / _USUAL_EARLIER)) else None

    def _log_odds(self, old: Said, new: Said, stance: dict[str, float]) -> float:
        if (certain := pairs.settled(old.request, new.request)) is not None:
            return float("inf" if certain else "-inf")
        return self.trees.log_odds(pair_features(old, new, self.encoder) | stance)
