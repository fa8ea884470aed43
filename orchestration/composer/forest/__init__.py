"""The three built-in tools that make a forest floor texture. Pillow loads on first use."""

from importlib import import_module

from orchestration.composer.catalogue.tools import Tool, Values


def _late(module: str, inputs: Values) -> Values:
    outputs: Values = import_module(f"{__name__}.{module}").run(inputs)
    return outputs


FOREST_TOOLS = (
    Tool(
        "forest_concept",
        "Forest concept",
        ["concept_generation"],
        {"prompt": "string", "seed": "integer"},
        run=lambda inputs: _late("concept", inputs),
    ),
    Tool(
        "forest_texture",
        "Forest ground",
        ["generate_texture"],
        {"keywords": "list", "seed": "integer"},
        requires=["concept_generation"],
        cost=3,
        run=lambda inputs: _late("ground", inputs),
    ),
    Tool(
        "forest_detail",
        "Forest detail",
        ["enhance_detail"],
        {"source_asset_id": "string", "keywords": "list", "seed": "integer"},
        requires=["generate_texture"],
        cost=2,
        run=lambda inputs: _late("detail", inputs),
    ),
)
