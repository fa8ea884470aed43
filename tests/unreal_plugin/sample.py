"""The sample level as an editor holds it: with every property that its actors have there."""

import importlib
from pathlib import Path

import pytest

from tests.level import LEVEL_JSON as _FILE

STANDIN = Path(__file__).with_name("standin")

with pytest.MonkeyPatch.context() as _patch:
    _patch.syspath_prepend(STANDIN)
    _editor = importlib.import_module("unreal._editor").Editor("Harbour.uproject", _FILE)

(HILL,) = _FILE["ground"]
LEVEL_JSON = _FILE | {"actors": _editor.actors(), "ground": []}
