"""Calls that the tests of history share."""

from tests.sessions_app.gate.people import action, vec

SANDBOX = "/v1/editors/sandbox"


def do(sandbox, *prompts, **extra):
    """Runs each request to its end, and gives the last one's decision."""
    for prompt in prompts:
        decision = sandbox.finish(sandbox.ask(prompt, **extra))
        assert decision["status"] == "completed", decision
        assert decision["message"].startswith("Done"), decision
    return decision


def mark(client, name="Noon", editor=SANDBOX):
    return client.ok(f"{editor}/checkpoints", {"name": name})["checkpoint"]["id"]


def roll_back(caller, checkpoint, editor=SANDBOX, **body):
    return caller.ok(f"{editor}/checkpoints/{checkpoint}/rollback", body)


def protect(client, *names, editor=SANDBOX, reason="Signed off", **selector):
    what = {"actorNames": names} if names else {"selector": selector}
    return client.ok(f"{editor}/protections", what | {"reason": reason})["protection"]


def lift(name, z=10):
    return action("scene.modifyActor", name, deltaLocation=vec(z=z))


def attach(child, parent):
    return action("layout.attach", child, parent=parent)


def by_name(level):
    return level | {"actors": {actor["name"]: actor for actor in level["actors"]}}
