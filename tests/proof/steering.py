"""Schemathesis's hooks. They keep generated addresses out, and lead requests to real rows."""

import json
import os
import random

import schemathesis
from pydantic.alias_generators import to_camel

_AGENT = os.environ["FUZZ_AGENT_URL"]
_IDS = json.loads(os.environ["FUZZ_IDS"])
_KNOWN = _IDS | {to_camel(name): values for name, values in _IDS.items()}
_KNOWN |= {
    "name": ["decline", "ignore", "check_relationship", "check_request_persistence", "lighting"],
    "prompt": ["move up 50", "delete it", "spawn 3 point lights", "undo that", "duplicate it"],
    # So that generated commands get past their targets, to the arithmetic.
    **dict.fromkeys(
        ("actorNames", "names", "anchor", "around", "on", "of", "against", "above", "toward"),
        ("Bench", "Table", "Crate_01", "Crate"),
    ),
    "meshPath": ["SM_Crate", "SM_Fence"],
    "actorClass": ["PointLight", "StaticMeshActor"],
}


@schemathesis.hook
def before_call(context, case, kwargs):
    chance = random.Random(repr((case.path_parameters, case.query, case.body)))
    case.path_parameters = _steered(case.path_parameters, chance)
    if isinstance(case.body, dict | list):
        case.body = _steered(case.body, chance)
    elif case.path.endswith("/register_agent"):
        case.body = {}  # raw text could hold an address too


def _steered(value, chance, key=None):
    if isinstance(value, dict):
        return {name: _steered(inner, chance, name) for name, inner in value.items()}
    if isinstance(value, list):
        return [_steered(inner, chance, key) for inner in value]
    if key == "endpoint" and isinstance(value, str):
        return _AGENT
    if key in ("waitSeconds", "wait_seconds") and isinstance(value, int | float):
        return 0.01 if 0 < value <= 25 else value
    if key in _KNOWN and isinstance(value, str) and chance.random() < 0.7:
        return chance.choice(_KNOWN[key])
    return value
