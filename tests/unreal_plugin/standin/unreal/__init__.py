"""A stand-in for the editor's `unreal` module: the calls that the plugin makes, and their traps.

Every public name is one of the real module's. Tests drive it through `unreal._editor.Editor`.
It runs on Python 3.9 with the standard library alone.
"""

# ruff: noqa: F401
from ._actors import (
    Actor,
    CameraActor,
    CineCameraActor,
    DecalActor,
    DirectionalLight,
    ExponentialHeightFog,
    Light,
    PlayerStart,
    PointLight,
    PostProcessVolume,
    RectLight,
    SkyLight,
    SpotLight,
    StaticMeshActor,
    TargetPoint,
    TriggerBox,
    TriggerSphere,
)
from ._assets import (
    AssetData,
    AssetRegistry,
    AssetRegistryHelpers,
    load_asset,
    load_class,
)
from ._components import (
    ActorComponent,
    BrushComponent,
    CameraComponent,
    CapsuleComponent,
    DirectionalLightComponent,
    ExponentialHeightFogComponent,
    LightComponent,
    LightComponentBase,
    LocalLightComponent,
    MeshComponent,
    PointLightComponent,
    PostProcessComponent,
    PrimitiveComponent,
    RectLightComponent,
    SceneComponent,
    SkyLightComponent,
    SpotLightComponent,
    StaticMeshComponent,
)
from ._objects import (
    Blueprint,
    Class,
    Level,
    Material,
    MaterialInterface,
    Object,
    Package,
    ScopedEditorTransaction,
    StaticMesh,
    World,
)
from ._services import (
    EditorActorSubsystem,
    EditorSubsystem,
    LevelEditorSubsystem,
    Paths,
    SystemLibrary,
    UnrealEditorSubsystem,
    get_editor_subsystem,
)
from ._slate import (
    AppMsgType,
    AppReturnType,
    EditorDialog,
    MultiBlockType,
    ToolMenu,
    ToolMenuEntry,
    ToolMenus,
    ToolMenuStringCommandType,
    log,
    log_error,
    log_warning,
    register_python_shutdown_callback,
    register_slate_post_tick_callback,
    unregister_python_shutdown_callback,
    unregister_slate_post_tick_callback,
)
from ._values import (
    Array,
    Color,
    Guid,
    Name,
    PostProcessSettings,
    Rotator,
    Set,
    StructBase,
    Text,
    TopLevelAssetPath,
    Vector,
)
