"""Fit the repeat heads, and print how they do on cases that they were not fitted to."""

import random
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from sklearn.ensemble import GradientBoostingClassifier
from sklearn.feature_extraction import DictVectorizer
from sklearn.model_selection import GroupKFold, KFold

from social.language import pairs
from social.language.encoder import Encoder
from social.language.heads import Table, Trees
from social.language.repeats import (
    Earlier,
    Matcher,
    Said,
    closeness,
    pair_features,
    said,
    stance_features,
)
from training.fitting import DATA, MODEL_CREDIT, Row, arguments, fit_table, rows, save, share

SETS = ("repeats", "repeats-dev", "repeats-everyday")
CREDIT = "Made by training/repeats.py from the model-labelled cases in training/data."
_RATE = 0.06


def prepare(case: Row, model: Encoder | None) -> Row:
    new = said(Earlier(case["message"], b""), model)
    olds = [said(Earlier(text, b""), model) for text in case["earlier"]]
    if case["same_request"]:  # the label does not say which one is repeated
        olds = [max(olds, key=lambda old: closeness(old, new))]
    open_ones = [old for old in olds if pairs.settled(old.request, new.request) is None]
    if case["kind"] in ("paraphrase", "with_pressure") and pairs.overlap(
        olds[0].request, new.request
    ):
        backwards = [pair_features(new, olds[0], model)]  # the wordy form often comes first
    else:
        backwards = []
    return case | {
        "backwards": backwards,
        "new": new,
        "olds": olds,
        "alone": stance_features(new),
        "pairs": [pair_features(old, new, model) for old in open_ones],
    }


def stance_of(case: Row) -> str:
    if case["kind"] in ("elliptical", "with_pressure"):
        return "stance_pressing"
    if case["kind"] == "withdrawal":
        return "stance_giving_up"
    return "stance_restating" if case["same_request"] else "stance_moving_on"


def fit_stance(cases: Sequence[Row]) -> Table:
    vectors = [case["new"].vector for case in cases]
    return fit_table([case["alone"] for case in cases], vectors, list(map(stance_of, cases)))


def strangers(case: Row, cases: Sequence[Row], model: Encoder | None) -> list[dict[str, float]]:
    """A full request beside the nearest of ten others: a long talk is full of such pairs."""
    if case["kind"] not in ("paraphrase", "near_copy", "other_object"):
        return []
    new = case["new"]
    sample = [other["olds"][0] for other in random.Random(case["message"]).sample(cases, 10)]
    olds = [old for old in sample if old.request.things and not _share_a_thing(old, new)]
    if not olds:
        return []
    return [pair_features(max(olds, key=lambda old: closeness(old, new)), new, model)]


def _share_a_thing(old: Said, new: Said) -> bool:
    return any(pairs.same(a, b) for a in old.request.things for b in new.request.things)


def fit(cases: Sequence[Row], model: Encoder | None) -> Matcher:
    examples = []
    # The trees must see stances as unsure as those of new messages will be.
    for train, test in KFold(5, shuffle=True, random_state=0).split(cases):
        table = fit_stance([cases[i] for i in train])
        for case in (cases[i] for i in test):
            stance = table.chances(case["alone"], case["new"].vector)
            examples += [(pair | stance, case["same_request"], 1) for pair in case["pairs"]]
            examples += [(pair | stance, False, 0.4) for pair in strangers(case, cases, model)]
            for pair in case["backwards"]:
                first = case["olds"][0]
                examples.append(
                    (pair | table.chances(stance_features(first), first.vector), True, 0.5)
                )
    features, labels, weights = zip(*examples, strict=True)
    columns = DictVectorizer(sparse=False)
    boosted = GradientBoostingClassifier(
        n_estimators=200,
        learning_rate=_RATE,
        max_depth=4,
        min_samples_leaf=8,
        max_features=0.3,
        subsample=0.7,
        init="zero",
        random_state=0,
    ).fit(columns.fit_transform(features), labels, weights)
    trees = [_node(each.tree_, 0, columns.feature_names_) for each in boosted.estimators_[:, 0]]
    return Matcher(fit_stance(cases), Trees(trees), model)


def _node(tree: Any, at: int, names: Sequence[str]) -> Any:
    if tree.children_left[at] < 0:
        return round(float(tree.value[at, 0, 0]) * _RATE, 3)
    below = [_node(tree, side[at], names) for side in (tree.children_left, tree.children_right)]
    return [names[tree.feature[at]], round(float(tree.threshold[at]), 3), *below]


def answers(matcher: Matcher, cases: Sequence[Row]) -> list[Row]:
    def joined(case: Row) -> bool:
        earlier = [Earlier(text, b"") for text in case["earlier"]]
        return matcher.repeated(Earlier(case["message"], b""), earlier) is not None

    return [case | {"joined": joined(case)} for case in cases]


def report(title: str, answered: Sequence[Row]) -> None:
    right = share([case["joined"] == case["same_request"] for case in answered])
    found = share([case["joined"] for case in answered if case["same_request"]])
    false = share([case["joined"] for case in answered if not case["same_request"]])
    print(f"  {title}: right {right}, repeats found {found}, false repeats {false}", flush=True)


def measure(cases: Sequence[Row], model: Encoder | None) -> None:
    answered: list[Row] = []
    joined: list[bool] = []
    # Cases that open with the same request stay in one fold.
    for train, test in GroupKFold(5).split(cases, groups=[case["earlier"][0] for case in cases]):
        matcher, unseen = fit([cases[i] for i in train], model), [cases[i] for i in test]
        answered += answers(matcher, unseen)
        joined += crowded(matcher, unseen)
    print(f"  5-fold, a request joined to one of 20 others: {share(joined)}")
    report("5-fold, all", answered)
    for name in SETS:
        report(f"5-fold, {name}", [case for case in answered if case["set"] == name])
    for name in SETS:
        matcher = fit([case for case in cases if case["set"] != name], model)
        report(f"left out, {name}", answers(matcher, [c for c in cases if c["set"] == name]))


def crowded(matcher: Matcher, cases: Sequence[Row]) -> list[bool]:
    """Whether a request is taken for a repeat after 20 others, drawn at random."""
    requests = sorted({case["earlier"][0] for case in cases})
    joined = []
    for seed in range(40):
        message, *earlier = (Earlier(t, b"") for t in random.Random(seed).sample(requests, 21))
        joined.append(matcher.repeated(message, earlier) is not None)
    return joined


def main() -> None:
    given = arguments(__doc__).parse_args()
    for method, model in (("rules", None), ("embeddings", given.model)):
        cases = [prepare(case, model) for name in SETS for case in rows(DATA / f"{name}.jsonl")]
        matcher = fit(cases, model)
        head = {"stance": asdict(matcher.stance), "trees": matcher.trees.trees}
        save("repeats", method, {"credits": [CREDIT, MODEL_CREDIT] if model else [CREDIT]} | head)
        print(method)
        measure(cases, model)


if __name__ == "__main__":
    main()
