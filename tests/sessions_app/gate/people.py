"""The ways to the gate besides its routes: the dashboard's pages and an MCP client."""

import json
import re
from html import unescape

from django.test import Client, TestCase
from pydantic_core import to_jsonable_python

from tests.access.team import Caller
from tests.level import LEVEL_JSON


def running_the_sandbox():
    return TestCase.captureOnCommitCallbacks(execute=True)


class Page:
    """A page as it was when it was loaded."""

    def __init__(self, path="/approvals", user=None):
        self.client = Client(headers={"host": "127.0.0.1:4317", "HX-Request": "true"})
        if user:
            self.client.force_login(user)
        response = self.client.get(path)
        assert response.status_code == 200, response.text
        self.html = response.text

    @classmethod
    def of(cls, session, user=None):
        return cls(f"/sessions/{session['sessionId']}", user)

    @property
    def text(self):
        return " ".join(unescape(re.sub("<[^>]*>", " ", self.html)).split())

    @property
    def badges(self):
        found = re.findall(r'<span class="badge[^>]*>(.*?)</span>', self.html, re.S)
        return [re.sub("<[^>]*>", "", badge).strip() for badge in found]

    def button(self, name, session):
        found = re.search(f'<button id="{name}-{session["sessionId"]}"[^>]*>', self.html)
        return found and found[0]

    def press(self, name, session):
        button = self.button(name, session)
        values = re.search("hx-vals='(.*?)'", button)
        path = re.search('hx-post="(.*?)"', button)[1]
        return self.post(path, json.loads(unescape(values[1])) if values else {})

    def approve_shown(self):
        (form,) = [
            form
            for form in re.findall("<form.*?</form>", self.html, re.S)
            if 'id="approve-shown"' in form
        ]
        shown = re.findall('name="shown" value="(.*?)"', form)
        return self.post("/approvals/approve-shown", {"shown": shown})

    def post(self, path, values):
        """The toast's text."""
        with running_the_sandbox():
            response = self.client.post(path, values)
        return json.loads(response["HX-Trigger"])["toast"]["text"]


class Assistant:
    def __init__(self, name="helper"):
        self.name, self.caller = name, Caller()

    def call(self, tool, **arguments):
        with running_the_sandbox():
            status, result = self.caller.tool(tool, arguments, self.name)
        return status, to_jsonable_python(result, by_alias=True, exclude_none=True)

    def ok(self, tool, **arguments):
        status, result = self.call(tool, **arguments)
        assert status == 200, result
        return result

    def propose(self, *actions, **extra):
        return self.ok("propose_actions", actions=list(actions), **extra)["decision"]

    def report(self, session):
        return self.ok("preview", sessionId=session["sessionId"])


def action(command, *names, **params):
    target = {"target": "byName", "actorNames": list(names)} if names else {}
    return {"command": command, "params": target | params, "risk": "low"}


def vec(x=0, y=0, z=0):
    return {"x": x, "y": y, "z": z}


def props(stem, count):
    return [
        {
            "name": f"StaticMeshActor_{1000 + number}",
            "label": f"{stem}_{number:03}",
            "class": "StaticMeshActor",
            "location": [100 * number, 0, 0],
            "rotation": [0, 0, 0],
            "scale": [1, 1, 1],
        }
        for number in range(count)
    ]


def import_level(api, actors):
    response = api.put("/v1/editors/sandbox/level", LEVEL_JSON | {"actors": actors})
    assert response.status_code == 200, response.text
