"""MiniLM through ONNX, if the extra is installed and a folder holds the model."""

import functools
import importlib.util
import logging
import operator
import struct
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

logger = logging.getLogger(__name__)

MODEL_FILE = "model_quantized.onnx"
TOKENIZER_FILE = "tokenizer.json"

_EXTRA = ("numpy", "onnxruntime", "tokenizers")
_PACKED = struct.Struct("<384e")
_MAX_TOKENS = 160
# The heads only fit MiniLM, and another model of the same width would load without complaint.
_PROBE = "open the gate"
_PROBE_START = (0.038, 0.011, -0.075, 0.012, 0.008, -0.027, 0.003, -0.035)


class _Files(NamedTuple):
    model: Path
    tokenizer: Path
    stamp: tuple[int, ...]
    """Changes when a file is replaced, so that a repair needs no restart."""


class Encoder:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(
            model.read_bytes(), options, providers=["CPUExecutionProvider"]
        )
        described = Tokenizer.from_str(tokenizer.read_text("utf-8-sig"))
        described.padding = None
        described.truncation = Truncation(_MAX_TOKENS)
        self._tokenizer = described.compile()
        self.encode = functools.lru_cache(maxsize=4096)(self._encode)
        start = unpack(self.encode(_PROBE))[: len(_PROBE_START)]
        if dot(start, _PROBE_START) < 0.9 * dot(_PROBE_START, _PROBE_START):
            raise ValueError("its vectors are not those of all-MiniLM-L6-v2")

    def _encode(self, sentence: str) -> bytes:
        """A unit vector. One sentence a run: in a batch, int8 results depend on the others."""
        import numpy as np

        ids = np.array([self._tokenizer.encode(sentence).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return _PACKED.pack(*(mean / np.linalg.norm(mean)).tolist())


def is_vector(packed: bytes) -> bool:
    return len(packed) == _PACKED.size


def unpack(packed: bytes) -> tuple[float, ...]:
    return struct.unpack(f"<{len(packed) // 2}e", packed)


def dot(first: Sequence[float], second: Sequence[float]) -> float:
    return float(sum(map(operator.mul, first, second)))


def extra_installed() -> bool:
    return all(map(importlib.util.find_spec, _EXTRA))


_loading = threading.Lock()
_loaded: dict[_Files, Encoder | None] = {}


def available(folder: Path) -> bool:
    """Whether `load` is expected to give an encoder. It loads nothing."""
    files = _find(folder)
    return files is not None and _loaded.get(files, True) is not None


def load(folder: Path) -> Encoder | None:
    if (files := _find(folder)) is None:
        return None
    with _loading:
        if files not in _loaded:
            _loaded[files] = _open(files)
        return _loaded[files]


def _open(files: _Files) -> Encoder | None:
    try:
        return Encoder(files.model, files.tokenizer)
    except Exception as error:  # both libraries raise plain Exceptions
        logger.warning(
            "The model %s cannot be used (%s), so word rules read messages. "
            "Run `callboard manage download_embeddings` to replace it.",
            files.model,
            error,
        )
        return None


def _find(folder: Path) -> _Files | None:
    if not extra_installed():
        return None
    tokenizer = folder / TOKENIZER_FILE
    for model in (folder / MODEL_FILE, folder / "onnx" / MODEL_FILE):  # ours, or a hub clone
        try:
            stats = model.stat(), tokenizer.stat()
        except OSError:
            continue
        return _Files(model, tokenizer, tuple(n for s in stats for n in (s.st_size, s.st_mtime_ns)))
    return None
