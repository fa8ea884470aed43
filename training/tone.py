"""Fit the tone heads, and print how they do on lines that they were not fitted to."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sklearn.model_selection import StratifiedKFold

from social.language import tone
from social.language.heads import Table
from social.language.text import plain
from training.fitting import DATA, MODEL_CREDIT, Row, arguments, fit_table, rows, save, share

SETS = ("tone", "tone-dev", "tone-everyday", "tone-village")
CREDITS = [
    "Made by training/tone.py from the model-labelled lines in training/data, and from samples "
    "of two people-labelled sets, whose labels were mapped to ours.",
    "ConvAbuse: Amanda Cercas Curry, Gavin Abercrombie and Verena Rieser, EMNLP 2021. "
    "https://github.com/amandacurry/convabuse, CC BY 4.0.",
    "Stanford Politeness Corpus (Wikipedia): Cristian Danescu-Niculescu-Mizil, Moritz Sudhof, "
    "Dan Jurafsky, Jure Leskovec and Christopher Potts, ACL 2013. CC BY 4.0, copyright 2017-2020 "
    "The ConvoKit Developers; the text is Wikipedia's, CC BY-SA.",
]


def weight(row: Row) -> float:
    if row["labelled_by"] == "people":
        # Their "polite" is a rating, where ours is explicit courtesy.
        return {"hostile": 1, "neutral": 0.5, "polite": 0.1}[row["tone"]]
    # Taking offence at game talk is the worst mistake. The small sets hold the plain cases.
    return (2 if row["kind"] == "game_talk" else 1) * (1 if row["set"] == "tone" else 2)


def fit(lines: Sequence[Row]) -> Table:
    features, vectors, labels = (
        [row[key] for row in lines] for key in ("features", "vector", "tone")
    )
    return fit_table(features, vectors, labels, [weight(row) for row in lines])


def answers(head: Table, lines: Sequence[Row]) -> list[Row]:
    return [row | {"heard": tone.judge(row["sentence"], row["vector"], head)} for row in lines]


def report(title: str, answered: Sequence[Row]) -> None:
    right = share([row["heard"] == row["tone"] for row in answered])
    found = share([row["heard"] == "hostile" for row in answered if row["tone"] == "hostile"])
    game = [row["heard"] == "hostile" for row in answered if row.get("kind") == "game_talk"]
    offence = f", game talk called hostile {share(game)}" if game else ""
    print(f"  {title}: right {right}, hostile found {found}{offence}", flush=True)


def measure(lines: Sequence[Row]) -> None:
    answered: list[Row] = []
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for train, test in folds.split(lines, [row["tone"] for row in lines]):
        answered += answers(fit([lines[i] for i in train]), [lines[i] for i in test])
    report("5-fold, all model-labelled", [row for row in answered if row["set"] in SETS])
    for name in (*SETS, "people-train"):
        report(f"5-fold, {name}", [row for row in answered if row["set"] == name])
    for name in SETS:
        head = fit([row for row in lines if row["set"] != name])
        report(f"left out, {name}", answers(head, [row for row in lines if row["set"] == name]))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("people", type=Path, help="people-train.jsonl")
    given = parser.parse_args()
    lines = [row for name in SETS for row in rows(DATA / f"{name}.jsonl")] + rows(given.people)
    for row in lines:
        row["sentence"] = plain(row["text"])
        row["features"] = tone.features(row["sentence"])
    for method, model in (("rules", None), ("embeddings", given.model)):
        for row in lines:
            row["vector"] = model.encode(row["sentence"]) if model else b""
        credit = [*CREDITS, MODEL_CREDIT] if model else CREDITS
        save("tone", method, {"credits": credit, "table": asdict(fit(lines))})
        print(method)
        measure(lines)


if __name__ == "__main__":
    main()
