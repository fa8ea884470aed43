"""A use of every layout, and a level that makes them hard.

Cart carries Chest, which carries Lid. They stand at odd yaws and scales. Cart's pivot is at a
corner, Block's at its centre, and Chest's in the middle of its base.
"""

from tests.unreal_plugin.sample import LEVEL_JSON

MESHES = "/Game/Harbour/Meshes"
CART, CRATE, FENCE, BARREL = (
    f"{MESHES}/SM_{n}.SM_{n}" for n in ("Cart", "Crate", "Fence", "Barrel")
)
CUBE = "/Engine/BasicShapes/Cube.Cube"
OAK, GOLD = (f"/Game/Harbour/Materials/M_{n}.M_{n}" for n in ("Wood_Oak", "Gold"))
SLOPE = {"min": {"x": 2900, "y": -500}, "max": {"x": 3500, "y": 300}}


def _actor(name, mesh, location, yaw, scale, **more):
    part = {"name": "StaticMeshComponent0", "class": "StaticMeshComponent", "materials": [OAK]}
    placed = {"location": location, "rotation": [0, yaw, 0], "scale": [scale] * 3}
    parts = [part | {"mesh": mesh}]
    return {"name": name, "class": "StaticMeshActor", **placed, "components": parts, **more}


YARD = LEVEL_JSON | {
    "meshPaths": [*LEVEL_JSON["meshPaths"], CART],
    "meshBounds": LEVEL_JSON["meshBounds"] | {CART: {"min": [0, 0, 0], "max": [120, 80, 40]}},
    "actors": [
        *LEVEL_JSON["actors"],
        _actor("Cart", CART, [-1000, 150, 35], 37, 1.5),
        _actor("Chest", CRATE, [-965, 250, 95], -11, 0.5, parent="Cart"),
        _actor("Lid", CUBE, [-965, 250, 155], 64, 0.2, parent="Chest"),
        _actor("Block", CUBE, [600, 1000, 30], 113, 1),
        _actor("Stuck", CART, [1000, 520, 0], -52, 0.5),
        _actor("Mirrored", CUBE, [1400, 1400, 50], 17, -1),
    ],
}


def layout(command, names="", **params):
    aim = {"actorNames": names.split(", ")} if names else {}
    return {"command": f"layout.{command}", "params": aim | params}


def at(x, y, **z):
    return {"x": x, "y": y, **z}


TWO, THREE = "Cart, Block", "Cart, Block, Crate_04"
LAYOUT_CASES = [
    layout("placeAt", "Cart", x=0, y=0, z=200, anchor="Block"),
    layout("moveLocal", "Cart, Lid", offset=at(100, 20, z=5)),
    layout("rotateTo", "Cart, Chest", yaw=200, pitch=12),
    layout("face", TWO, toward="Statue"),
    layout("scaleBy", TWO, factor=at(2, 1, z=0.5)),
    layout("scaleTo", "Chest, Block", z=3),
    layout("align", "Cart, Lid, Block", axis="y"),
    layout("distribute", THREE, axis="x"),
    layout("space", THREE, axis="y", gap=333),
    layout("stack", THREE, height=150),
    layout("ring", THREE, radius=400, around="Statue"),
    layout("grid", "Cart, Chest, Block", columns=2, spacingX=300, spacingY=200),
    layout("snap", "Cart, Chest, Block", step=70),
    layout("swap", TWO),
    layout("drop", "Cart"),
    layout("lift", "Block"),
    layout("stand", "Cart", at=at(3333, 777)),
    layout("putOn", "Chest", on="Table"),
    layout("hang", "Cart", above="Block", clearance=45),
    layout("pile", TWO, on="Crate_04"),
    layout("beside", "Cart", of="Block", side="west", gap=25),
    layout("push", "Cart", against="Wall_South"),
    layout("flush", "Cart", to="Block", edge="top"),
    layout("between", "Cart", first="Block", second="Tree_Oak"),
    layout("spaceByGaps", THREE, axis="x", gap=40),
    layout("nudgeClear", "Stuck"),
    layout("setSize", TWO, height=250, keepBase=True),
    layout("matchSize", "Cart", to="Pillar_A", dimension="height", keepProportions=True),
    layout("add", meshPath=CART, at=at(4100, -900), yaw=29, height=90),
    layout("addForEach", TWO, actorClass="PointLight", place="above", attach=True, label="Glow"),
    layout("addRow", like="Chest", start=at(1700, 1700), end=at(2700, 1500), count=3),
    layout("addGrid", meshPath=CUBE, start=at(0, 700), countX=2, countY=2, spacingX=150, yaw=7),
    layout("addRing", meshPath=CART, count=3, radius=300, around="Block", facing="in"),
    layout("addPanels", meshPath=FENCE, points=[at(0, 1800), at(600, 1800), at(780, 1560)]),
    layout("extend", "Cart", towards="east", count=2, gap=10),
    layout("mirror", "Cart, Chest, Block", axis="y"),
    layout("scatter", meshPath=CART, count=4, around="Block", radius=600, seed=2),
    layout("scatter", meshPath=BARREL, count=6, area=SLOPE, seed=1),
    layout("randomise", TWO, yaw={"min": 0, "max": 360}, scale={"min": 1, "max": 2}, seed=3),
    layout("wall", points=[at(-300, 1100), at(250, 1330)], openings=[{"kind": "door"}]),
    layout("room", center=at(1400, -1500), sizeX=400, sizeY=300, ceiling=True),
    layout("corridor", start=at(-1500, -1500), end=at(-900, -1300)),
    layout("stairs", start=at(1400, 900), heading=33, steps=3),
    layout("ramp", start=at(-400, -1700, z=0), end=at(100, -1600, z=120)),
    layout("platform", center=at(4000, 500), sizeX=200, sizeY=300, height=50, yaw=21),
    layout("attach", "Block, Torch_01", parent="Chest"),
    layout("detach", "Chest"),
    layout("turnGroup", "Cart, Lid, Block", yaw=71),
    layout("scaleGroup", TWO, factor=1.3),
    layout("setProperty", "Torch_01", property="intensity", value=800, unit="lumens"),
    layout("setProperty", "Lid, Block", property="simulatePhysics", value=True),
    layout("setProperty", "Cart, Chest, Lid", property="mobility", value="Movable"),
    layout("setProperty", "BP_Door", property="open speed", times=2),
    layout("setLook", look="dusk"),
    layout("renameNumbered", THREE, prefix="Prop_"),
    layout("replaceInLabels", "Cart, Chest", find="C", replacement="Old C"),
    layout("replaceMesh", "Cart, Stuck", old=CART, new=BARREL),
    layout("replaceMaterial", "Cart, BP_Door", old=OAK, new=GOLD),
    layout("fix", "Cart, Block, Mirrored"),
]
