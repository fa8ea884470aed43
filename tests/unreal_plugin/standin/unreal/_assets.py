"""The project's assets and classes: loading them, and the registry."""

import re

from ._objects import Blueprint, Class, Object, python_type
from ._state import Guarded, engine_call, state
from ._values import Array, Name, StructBase, TopLevelAssetPath


def _find(objects, name, kind):
    """By object path or package path, in any case."""
    name = str(name).casefold()
    found = objects.get(name) or objects.get(f"{name}.{name.rpartition('/')[2]}")
    return found if isinstance(found, python_type(kind)) else None


@engine_call
def load_asset(name, type=Object, follow_redirectors=True):  # noqa: A002
    state.loaded.add(found := _find(state.assets, name, type))
    return found


@engine_call
def get_blueprint_generated_types(paths):
    """Its documentation lists the variables in Python's spelling, editable on instances or not."""
    (path,) = paths
    generated = _find(state.assets, path, Blueprint)._generated
    lines = (
        f"- ``{re.sub(r'(?<=[a-z]) ?(?=[A-Z])', '_', re.sub('^b(?=[A-Z])', '', name)).lower()}``"
        f" ({'double' if isinstance(value, float) else type(value).__name__}):  [Read-Write]"
        for name, value in generated._variables.items()
    )
    return type(generated._name, (generated._type,), {"__doc__": "\n".join(lines)})


@engine_call
def load_class(outer, name, type=Object):  # noqa: A002
    found = _find(state.classes, name, Class)
    return found if found and issubclass(found._type, python_type(type)) else None


class AssetData(StructBase):
    def __init__(self, package_name="", package_path="", asset_name="", asset_class_path=None):
        self.package_name, self.package_path = Name(package_name), Name(package_path)
        self.asset_name, self.asset_class_path = Name(asset_name), asset_class_path


class AssetRegistry(Guarded):
    def is_loading_assets(self):
        return state.loading_assets

    def get_assets_by_class(self, class_path_name, search_sub_classes=False):
        def fits(asset):
            kinds = type(asset).__mro__ if search_sub_classes else [type(asset)]
            return any(class_path_name.asset_name == kind.__name__ for kind in kinds)

        return Array.cast(AssetData, map(_data, filter(fits, state.assets.values()))) or None

    def get_ancestor_class_names(self, class_path_name):
        found = state.classes[".".join(map(str, class_path_name.to_tuple())).casefold()]
        kinds = (kind for kind in found._type.__mro__ if issubclass(kind, Object))
        return [TopLevelAssetPath("/Script/Engine", kind.__name__) for kind in kinds]

    def get_derived_class_names(self, class_names, excluded_class_names):
        parents = {str(path.asset_name) for path in class_names}
        return {
            TopLevelAssetPath(found._outer._name, found._name)
            for found in state.classes.values()
            if parents & {kind.__name__ for kind in found._type.__mro__}
        }


def _data(asset):
    package, kind = asset._outer._name, TopLevelAssetPath("/Script/Engine", type(asset).__name__)
    return AssetData(package, package.rpartition("/")[0], asset._name, kind)


class AssetRegistryHelpers(Guarded):
    @classmethod
    def get_asset_registry(cls):
        return AssetRegistry()
