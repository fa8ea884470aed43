"""Fit the act heads, and print how they do on lines that they were not fitted to."""

from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from sklearn.model_selection import StratifiedKFold

from social.language import acts, encoder, entries, meaning
from social.language.heads import Table
from social.language.text import plain
from training.fitting import DATA, MODEL_CREDIT, Row, arguments, fit_table, rows, save, share

CREDIT = "Made by training/acts.py from the model-labelled lines in training/data."
MODEL_CREDITS = {
    "words": [],
    "minilm": [MODEL_CREDIT],
    "mpnet": ["Vectors: all-mpnet-base-v2 by the Sentence Transformers project (Apache-2.0)."],
}
_VECTOR_SCALE = 2.5


def fit(lines: Sequence[Row]) -> Table:
    features = [acts.features(row["sentence"]) for row in lines]
    vectors, labels = ([row[key] for row in lines] for key in ("vector", "act"))
    return fit_table(features, vectors, labels, vector_scale=_VECTOR_SCALE)


def measure(lines: Sequence[Row]) -> str:
    hits = []
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for train, test in folds.split(lines, [row["act"] for row in lines]):
        head = fit([lines[i] for i in train])
        for row in (lines[i] for i in test):
            chances = acts.chances(row["sentence"], row["vector"], head)
            hits.append(max(chances, key=chances.__getitem__) == row["act"])
    return share(hits)


def main() -> None:
    parser = arguments(__doc__, load=Path)
    folder = parser.parse_args().model
    small, large = encoder.load(folder), meaning.load(folder)
    if not small or large.name != "mpnet":
        parser.error("needs the embeddings extra, and a folder with both models")
    lines = [row | {"sentence": plain(row["text"])} for row in rows(DATA / "acts.jsonl")]
    for reader in (meaning.Words(), meaning.of_minilm(small), large):
        vectors = reader.vectors([entries.natural(row["sentence"]) for row in lines])
        read = [row | {"vector": vector} for row, vector in zip(lines, vectors, strict=True)]
        credit = [CREDIT, *MODEL_CREDITS[reader.name]]
        save("acts", reader.name, {"credits": credit, "table": asdict(fit(read))})
        print(f"{reader.name}: 5-fold, right {measure(read)}", flush=True)


if __name__ == "__main__":
    main()
