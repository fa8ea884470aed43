"""A pydantic base that puts off its costly work until it is needed, so that start-up is quick."""

import ast
import inspect
import sys
from functools import cache
from itertools import pairwise

from pydantic import BaseModel, ConfigDict, GetJsonSchemaHandler
from pydantic.json_schema import JsonSchemaValue
from pydantic_core import CoreSchema


class Described(BaseModel):
    model_config = ConfigDict(defer_build=True)

    @classmethod
    def __get_pydantic_json_schema__(
        cls, core_schema: CoreSchema, handler: GetJsonSchemaHandler, /
    ) -> JsonSchemaValue:
        """Does what `use_attribute_docstrings` does, but that reads each class's source at once."""
        schema = handler(core_schema)
        properties = handler.resolve_ref_schema(schema).get("properties", {})
        for name, field in cls.model_fields.items():
            key = name if name in properties else field.alias
            if key in properties and not field.description and (text := _docstring(cls, name)):
                properties[key]["description"] = text
        return schema


def _docstring(model: type, name: str) -> str | None:
    owner = next(base for base in model.__mro__ if name in inspect.get_annotations(base))
    return _docstrings(owner.__module__).get((owner.__name__, name))


@cache
def _docstrings(module: str) -> dict[tuple[str, str], str]:
    """By class and attribute."""
    found = {}
    for node in ast.walk(ast.parse(inspect.getsource(sys.modules[module]))):
        if isinstance(node, ast.ClassDef):
            for statements in pairwise(node.body):
                match statements:
                    case ast.AnnAssign(ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                        found[node.name, name] = inspect.cleandoc(text)
    return found
