"""all-mpnet-base-v2, which reads acts and matches entries better than MiniLM does.

Its publisher's weights are run with numpy, since PyTorch would add a gigabyte to the extra.
"""

import math
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load_file
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
from tokenizers import Tokenizer, Truncation

_Array = NDArray[np.float32]

_LAYERS = _HEADS = 12
_MAX_TOKENS = 96
_FIRST_POSITION = 2
# Distances under 8 have a bias each; longer ones share 8 more, on a log scale that ends at 128.
_EXACT, _BUCKETS, _FARTHEST = 8, 16, 128


class Mpnet:
    def __init__(self, model: Path, tokenizer: Path) -> None:
        # On sentences this short, more threads spend three times the CPU waiting for each other.
        threadpool_limits(1, "blas")
        self._weights = load_file(model)
        described = Tokenizer.from_str(tokenizer.read_text("utf-8-sig"))
        described.padding = None
        described.truncation = Truncation(_MAX_TOKENS)
        self._tokenizer = described.compile()
        self._bias = self._weights["encoder.relative_attention_bias.weight"][_buckets()]

    def encode_all(self, sentences: Sequence[str]) -> list[bytes]:
        """Unit vectors. The sentences lie end to end, so each weight is read once for all."""
        ids = [self._tokenizer.encode(sentence).ids for sentence in sentences]
        spans = [slice(*ends) for ends in pairwise(accumulate(map(len, ids), initial=0))]
        places = np.concatenate([np.arange(len(each)) for each in ids]) + _FIRST_POSITION
        x = self._weights["embeddings.word_embeddings.weight"][np.concatenate(ids)]
        x = x + self._weights["embeddings.position_embeddings.weight"][places]
        x = self._norm(x, "embeddings")
        for number in range(_LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self._attend(x, f"{layer}.attention.attn", spans)
            x = self._norm(x + attended, f"{layer}.attention")
            wide = _gelu(self._dense(x, f"{layer}.intermediate.dense"))
            x = self._norm(x + self._dense(wide, f"{layer}.output.dense"), f"{layer}.output")
        means = (x[span].mean(axis=0) for span in spans)
        return [(mean / np.linalg.norm(mean)).astype("<f2").tobytes() for mean in means]

    def _attend(self, x: _Array, name: str, spans: Sequence[slice]) -> _Array:
        q, k, v = (
            self._dense(x, f"{name}.{part}").reshape(len(x), _HEADS, -1).swapaxes(0, 1)
            for part in "qkv"
        )
        mixed = []
        for span in spans:
            length = span.stop - span.start
            scores = q[:, span] @ k[:, span].swapaxes(1, 2) / math.sqrt(q.shape[2])
            scores += self._bias[:length, :length].transpose(2, 0, 1)
            shares = np.exp(scores - scores.max(axis=2, keepdims=True))
            shares /= shares.sum(axis=2, keepdims=True)
            mixed.append((shares @ v[:, span]).swapaxes(0, 1).reshape(length, -1))
        return self._dense(np.concatenate(mixed), f"{name}.o")

    def _dense(self, x: _Array, name: str) -> _Array:
        out: _Array = (self._weights[f"{name}.weight"] @ x.T).T + self._weights[f"{name}.bias"]
        return out

    def _norm(self, x: _Array, name: str) -> _Array:
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        centred = x - x.mean(axis=1, keepdims=True)
        out: _Array = centred / np.sqrt(centred.var(axis=1, keepdims=True) + 1e-5) * scale + shift
        return out


def _gelu(x: _Array) -> _Array:
    out: _Array = x / 2 * (1 + np.tanh(math.sqrt(2 / math.pi) * (x + 0.044715 * x * x * x)))
    return out


def _buckets() -> NDArray[np.int64]:
    """Which attention bias applies from each token to each other."""
    ahead = np.arange(_MAX_TOKENS)[None, :] - np.arange(_MAX_TOKENS)[:, None]
    distance = np.abs(ahead)
    scaled = np.log(np.maximum(distance, _EXACT) / _EXACT) / math.log(_FARTHEST / _EXACT)
    far = np.minimum(_EXACT + (scaled * (_BUCKETS - _EXACT)).astype(np.int64), _BUCKETS - 1)
    buckets: NDArray[np.int64] = np.where(distance < _EXACT, distance, far) + _BUCKETS * (ahead > 0)
    return buckets
