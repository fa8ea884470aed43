"""The project's assets and classes: loading them, and the registry."""

from ._objects import Class, Object, python_type
from ._state import Guarded, engine_call, state
from ._values import Array, Name, StructBase, TopLevelAssetPath


def _find(objects, name, kind):
    """By object path or package path, in any case."""
    name = str(name).casefold()
    found = objects.get(name) or objects.get(f"{name}.{name.rpartition('/')[2]}")
    return found if isinstance(found, python_type(kind)) else None


@engine_call
def load_asset(name, type=Object, follow_redirectors=True):  # noqa: A002
    return _find(state.assets, name, type)


@engine_call
def load_object(outer, name, type=Object, follow_redirectors=True):  # noqa: A002
    return _find(state.assets, name, type) or _find(state.classes, name, type)


@engine_call
def load_class(outer, name, type=Object):  # noqa: A002
    found = _find(state.classes, name, Class)
    return found if found and issubclass(found._type, python_type(type)) else None


class AssetData(StructBase):
    def __init__(self, package_name="", package_path="", asset_name="", asset_class_path=None):
        self.package_name, self.package_path = Name(package_name), Name(package_path)
        self.asset_name, self.asset_class_path = Name(asset_name), asset_class_path

    @engine_call
    def get_asset(self):
        return _find(state.assets, self.package_name, Object)

    @engine_call
    def get_tag_value(self, tag_name):
        generated = getattr(_find(state.assets, self.package_name, Object), "_generated", None)
        if generated is None:
            return None
        parent = f"/Script/CoreUObject.Class'{Class._of(generated._type)._path}'"
        return {
            "GeneratedClass": f"/Script/Engine.BlueprintGeneratedClass'{generated._path}'",
            "ParentClass": parent,
            "NativeParentClass": parent,
        }.get(str(tag_name))


class ARFilter(StructBase):
    def __init__(
        self, *, package_paths=(), class_paths=(), recursive_paths=False, recursive_classes=False
    ):
        self.package_paths, self.class_paths = package_paths, class_paths
        self.recursive_paths, self.recursive_classes = recursive_paths, recursive_classes

    def _admits(self, asset):
        kinds = type(asset).__mro__ if self.recursive_classes else [type(asset)]
        wanted = {str(path.asset_name) for path in self.class_paths}
        folder = asset._outer._name.rpartition("/")[0]
        inside = [
            folder == path or (self.recursive_paths and folder.startswith(f"{path}/"))
            for path in map(str, self.package_paths)
        ]
        fits = any(kind.__name__ in wanted for kind in kinds)
        return (fits or not wanted) and (any(inside) or not inside)


class AssetRegistry(Guarded):
    def _matching(self, wanted):
        found = [_data(asset) for asset in state.assets.values() if wanted._admits(asset)]
        return Array.cast(AssetData, found) or None

    def is_loading_assets(self):
        return state.loading_assets

    def get_assets(self, filter, skip_ar_filtered_assets=True):  # noqa: A002
        return self._matching(filter)

    def get_assets_by_class(self, class_path_name, search_sub_classes=False):
        wanted = ARFilter(class_paths=[class_path_name], recursive_classes=search_sub_classes)
        return self._matching(wanted)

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
