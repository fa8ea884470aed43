"""Actions as a batch carries them."""

UP = {"deltaLocation": {"x": 0, "y": 0, "z": 50}}
MESH = "StaticMeshComponent0"
PART = {"componentName": MESH}
GOLD = "/Game/Harbour/Materials/M_Gold.M_Gold"
ROCK = "/Game/Harbour/Meshes/SM_Rock.SM_Rock"


def act(command, *names, **params):
    aim = {"target": "byName", "actorNames": list(names)} if names else {}
    return {"command": f"scene.{command}", "params": aim | params}


def set_actors(*entries):
    return act("setActors", actors=list(entries))


def spawn_actors(*entries):
    return act("spawnActors", actors=[{"class": "StaticMeshActor", **entry} for entry in entries])
