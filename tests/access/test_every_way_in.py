import json
import re
from contextlib import contextmanager

import pytest
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve
from drf_spectacular.generators import SchemaGenerator

from avatar.service import DEFAULT as AVATAR
from config.api.refusals import is_api
from config.mcp.tools import TOOLS
from config.urls import websocket_urlpatterns
from orchestration.composer.models import Run, StoredArtefact
from sessions_app.gate.models import Event
from tests.access import table
from tests.access.table import LOGIN, OK, Rule
from tests.level import LEVEL_JSON
from tests.orchestration.composer.driving import tool
from tests.orchestration.conflicts.proposing import lift, proposal, request

MARK = "Hushhush"
"""In the name of everything that the author owns."""
OUTSIDERS = ("nobody", "designer", "agent")
# A role takes seconds, so a plain run tries the three that are refused in different ways.
ROLES = [
    pytest.param(role, marks=() if role in ("nobody", "deputy", "designer") else pytest.mark.proof)
    for role in Rule._fields
]


@pytest.fixture
def things(team, settings, monkeypatch):
    monkeypatch.setattr(SchemaGenerator, "get_schema", lambda *_, **__: {})  # it takes a second
    author, admin, endpoint = team.author, team.admin, settings.LOCAL_BASE_URL
    author.send("PUT", "/v1/editors/desk", {"project": MARK, "level": LEVEL_JSON})
    author.get("/v1/editors")  # makes the sandbox
    chat = author.ok("/v1/chats", {"title": MARK})["chat"]["id"]

    def session(prompt, mode="agent", **where):
        return author.start(prompt, (), mode, chatId=chat, **where)["sessionId"]

    def claimed(prompt, claim, outcome):
        ids = {"sessionId": session(prompt, editorId="desk"), "claimId": claim}
        author.ok("/v1/editors/desk/claim", {"claimId": claim})
        author.ok("/v1/editors/desk/results", ids | {"outcome": outcome})
        return ids["sessionId"]

    close_call = request(
        proposal("a", 0.9, element=MARK), proposal("b", 0.85, element=MARK), element=MARK
    )
    review = author.ok("/execute_agent", close_call)["result"]["review_id"]
    admin.post("/register_agent", {"agent_id": "old", "capabilities": [], "endpoint": endpoint})
    admin.ok("/v1/tools", tool("lamp", "lit"))
    admin.ok("/v1/goals", {"name": "lighting", "facts": ["lit"]})
    run = Run.objects.create(owner=author.user, title=MARK, goal=[], budget=1, status="cancelled")
    step = run.steps.create(plan=1, definition={"tool_id": "lamp", "name": "Lamp"})
    artefact = StoredArtefact.objects.create(step=step, name=MARK, data=MARK.encode())
    topic = {"id": "fight", "examples": ["who won"], "answers": ["We did."]}
    admin.post("/v1/characters", {"id": "smith", "name": "Smith", "topics": [topic]})
    checkpoint = author.ok("/v1/editors/desk/checkpoints", {"name": MARK})["checkpoint"]
    lock = {"actorNames": ["Statue"], "reason": MARK}
    return {
        "editor_id": "desk",
        "checkpoint": checkpoint["id"],
        "protection_id": author.ok("/v1/editors/desk/protections", lock)["protection"]["id"],
        "recipe": author.ok("/v1/recipes", {"name": MARK, "commands": [lift(5)]})["recipe"]["id"],
        "chat_id": chat,
        "done": claimed("move Bench up 10", "done-claim", "applied"),
        "unknown": claimed(f"tag Tree_Oak {MARK}", "unknown-claim", "unknown"),
        "session_id": session(f"tag Rock_Large {MARK}", "chat", editorId="desk"),
        "ready": author.start(f"tag it {MARK}")["sessionId"],
        "task_id": close_call["task_id"],
        "review_id": review,
        "agent_id": "old",
        "endpoint": endpoint,
        "tool_id": "lamp",
        "name": "lighting",
        "run_id": run.pk,
        "artefact_id": artefact.pk,
        "avatar_id": AVATAR,
        "character_id": "smith",
        "user_id": "ada",
    }


def fill(value, things):
    text = re.sub(r"[<{](\w+)[>}]", lambda found: str(things[found[1]]), json.dumps(value))
    return json.loads(text)


@contextmanager
def then_undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def call(caller, method, path, body):
    if is_api(path):
        return caller.send(method, path, body, **{"asgi.scope": {}})
    return getattr(caller.client, method.lower())(path, body)


def outcome(response, path):
    to_login = "login" in response.get("Location", "") and path != "/logout"
    if to_login or response.get("Location") == "/login?next=/":
        return LOGIN
    return OK if response.status_code < 400 else response.status_code


def expected(rule, role, turned_away):
    return turned_away if (wanted := getattr(rule, role)) == "turned away" else wanted


def routes(patterns=None, prefix=""):
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + str(pattern.pattern)
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, route)
        else:
            yield route, pattern.callback


@pytest.mark.parametrize("role", ROLES)
def test_every_route_socket_and_tool_answers_each_role_as_the_table_says(team, things, role):
    caller, wrong = getattr(team, role), []

    def check(what, wanted, got, said):
        if got != wanted:
            wrong.append(f"{what}: {got} instead of {wanted}: {said[:200]}")
        if role in OUTSIDERS and MARK in said:
            wrong.append(f"{what} shows what is the author's")

    for what, rule, *body in table.ROUTES:
        method, route = what.split(" ")
        path = fill(f"/{route}", things)
        with then_undone():
            response = call(caller, method, path, fill(*body, things) if body else None)
            if role not in ("author", "approver", "admin"):
                decided = Event.objects.filter(kind__in=["approved", "rejected", "reoffered"])
                assert not decided.exists(), what
        wanted = expected(rule, role, 401 if is_api(path) else LOGIN)
        check(what, wanted, outcome(response, path), response.content.decode(errors="replace"))
    for route, rule in table.SOCKETS:
        got = OK if caller.connects(fill(f"/{route}", things)) else 403
        check(route, expected(rule, role, 403), got, "")
    for name, rule, arguments in table.TOOLS:
        with then_undone():
            status, said = caller.tool(name, fill(arguments, things))
        check(name, expected(rule, role, 401), OK if status == 200 else status, str(said))
    assert not wrong, "\n".join(wrong)


def test_every_route_socket_and_tool_has_a_row():
    anything = "00000000-0000-0000-0000-000000000000"
    tried = set()
    for what, *_ in table.ROUTES:
        method, route = what.split(" ")
        found = resolve(re.sub(r"[<{]\w+[>}]", anything, f"/{route}".partition("?")[0])).route
        tried |= {(found, method), (found, "any")}
    offered = {
        (route, method)
        for route, view in routes()
        if not route.startswith("admin/")  # see below
        for method in (view.cls().allowed_methods if hasattr(view, "cls") else ["any"])
        if method != "OPTIONS"
    }
    assert offered - tried == set()
    sockets = {re.sub(r"<\w+:", "<", str(each.pattern)) for each in websocket_urlpatterns}
    assert sockets == {route for route, _ in table.SOCKETS}
    assert set(TOOLS) == {name for name, *_ in table.TOOLS}


def test_no_page_of_the_admin_opens_for_an_approver_or_an_admins_agent(team):
    pages = [route for route, _ in routes() if route.startswith("admin/") and "(" not in route]
    paths = {"/" + re.sub(r"<.*?>", "1", route) for route in pages}
    paths -= {"/admin/login/", "/admin/logout/"}
    admins_agent = type(team.admin)(team.admin.user, agent=True)
    assert len(paths) > 100
    for number, path in enumerate(sorted(paths)):
        caller = admins_agent if number % 2 else team.approver
        assert outcome(caller.client.post(path), path) == LOGIN, path
