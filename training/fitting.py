"""What the training scripts need: the sets, the model, and a fit that the runtime can read."""

import argparse
import json
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from social.language import encoder
from social.language.heads import Table

Row = dict[str, Any]

DATA = Path(__file__).parent / "data"
WEIGHTS = Path(__file__).parents[1] / "social/language/weights"
MODEL_CREDIT = (
    "Vectors: all-MiniLM-L6-v2 by the Sentence Transformers project (Apache-2.0), "
    "in the int8 ONNX export Xenova/all-MiniLM-L6-v2."
)
# A smaller scale is a stronger penalty: a cue is trusted more than a word.
_WORD_SCALE = 0.3
_VECTOR_SCALE = 1.5


def arguments(
    description: str | None, load: Callable[[str], object] | None = None
) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument(
        "model", type=load or _model, help="the folder that download_embeddings filled"
    )
    return parser


def _model(folder: str) -> encoder.Encoder:
    if model := encoder.load(Path(folder)):
        return model
    raise argparse.ArgumentTypeError("needs the embeddings extra, and a folder with the model")


def rows(path: Path) -> list[Row]:
    lines = path.read_text("utf-8").splitlines()
    return [json.loads(line) | {"set": path.stem} for line in lines]


def fit_table(
    features: Sequence[set[str]],
    vectors: Sequence[bytes],
    labels: Sequence[str],
    weights: Sequence[float] | None = None,
    vector_scale: float = _VECTOR_SCALE,
) -> Table:
    seen = Counter(name for each in features for name in each)
    scales = {
        name: 1 if name.startswith("cue:") else _WORD_SCALE for name in seen if seen[name] > 1
    }
    columns = DictVectorizer()
    matrix = columns.fit_transform({n: scales[n] for n in each if n in scales} for each in features)
    if vectors[0]:
        dense = np.array([encoder.unpack(vector) for vector in vectors]) * vector_scale
        matrix = sparse.hstack([matrix, dense], format="csr")
    fit = LogisticRegression(C=5, max_iter=500, tol=3e-4).fit(matrix, labels, weights)
    names = columns.feature_names_
    table = {name: fit.coef_[:, i] * scales[name] for i, name in enumerate(names)}
    return Table(
        classes=fit.classes_.tolist(),
        bias=fit.intercept_.round(2).tolist(),
        weights={n: row.round(2).tolist() for n, row in table.items() if abs(row).max() >= 0.05},
        vector=(fit.coef_[:, len(names) :] * vector_scale).round(2).tolist() if vectors[0] else [],
    )


def save(job: str, method: str, head: dict[str, Any]) -> None:
    (WEIGHTS / f"{job}-{method}.json").write_text(_lines(head) + "\n", "utf-8", newline="\n")


def _lines(value: Any) -> str:
    """JSON with a feature or a tree to a line, so that the file can be read and searched."""
    if isinstance(value, dict):
        items = (f"{json.dumps(key)}: {_lines(item)}" for key, item in value.items())
        return "{\n" + ",\n".join(items) + "\n}"
    if value and isinstance(value[0], list | str):
        return "[\n" + ",\n".join(json.dumps(item, separators=(",", ":")) for item in value) + "\n]"
    return json.dumps(value, separators=(",", ":"))


def share(hits: Sequence[bool]) -> str:
    return f"{sum(hits)}/{len(hits)} ({sum(hits) / len(hits):.1%})"
