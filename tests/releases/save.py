"""`python -m tests.releases.save` saves this release's databases for later ones to open.

Run it once, when the release's migrations are final. It needs PostgreSQL and Redis installed.
"""

import contextlib
import gzip
import json
import sqlite3
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import version
from pathlib import Path

import httpx

from tests.gateway.stand_in import StandIn
from tests.orchestration.agent_stub import AgentStub
from tests.process import Callboard
from tests.releases.sample import ReleaseSample
from tests.releases.saved import FOLDER, SECRET_KEY, ask, postgres_counts, sqlite_counts
from tests.services import Postgres, Redis, Studio, postgres_program

_PASSWORD = "only-for-this-fixture"
_LISTS = [
    *("/v1/chats?includeArchived=true", "/v1/editors/harbour", "/v1/models", "/v1/runs"),
    *("/v1/goals/lighting", "/v1/events", "/v1/agent-records", "/discover_agents"),
    *("/v1/characters/smith", "/v1/avatars/smith/intents", "/v1/characters/smith/export"),
    *("/v1/sessions", "/v1/sessions?query=crate", "/v1/recipes", "/v1/recipes/Lift"),
    *("/v1/editors/harbour/protections", "/v1/editors/cliff/protections"),
    *("/v1/editors/harbour/checkpoints", "/v1/editors/sandbox/checkpoints"),
    "/v1/editors/harbour/changes?since=2020-01-01T00:00Z",
]
_STUDIO_LISTS = ["/v1/task/logs", "/v1/providers/status"]
_ROUTES = {
    "chat_id": "/v1/chats/{}/details",
    "editor_id": "/v1/editors/{}/level",
    "tool_id": "/v1/tools/{}",
    "task_id": "/task_status/{}",
    "run_id": "/v1/runs/{}",
    "artefact_id": "/v1/artefacts/{}",
    "review_id": "/v1/reviews/{}",
    "session_id": "{}",
}
# No route keeps a stock plugin's session from expiring, and these are opened years later.
_KEEP_SESSIONS = """
from sessions_app.models import Session
Session.objects.filter(editor=None).update(kept_until="2200-01-01T00:00Z")
"""


def main():
    release = FOLDER / version("callboard")
    assert not release.exists(), f"{release.name} is saved already. Set the version, and uv sync."
    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor() as pool:
        single, studio = (pool.submit(make, Path(scratch)) for make in (_single, _studio))
        saved = {"sqlite": single.result(), "postgres": studio.result()}
    tables = saved["postgres"][1]["rows"]
    empty = [
        table for table in tables if not any(held["rows"][table] for _, held in saved.values())
    ]
    assert not empty, f"Nothing fills {', '.join(empty)}. Add to tests/releases/sample.py."
    for name, (data, held) in saved.items():
        for path in (scratch, str(FOLDER.parents[1]), sys.prefix):
            assert path.encode() not in data + json.dumps(held).encode(), f"{name} holds {path}."
    release.mkdir()
    for name, (data, held) in saved.items():
        (release / f"{name}.gz").write_bytes(gzip.compress(data, mtime=0))
        text = json.dumps(held, ensure_ascii=False, separators=(",", ":"))
        (release / f"{name}.json").write_text(text + "\n", encoding="utf-8")
    print(f"Saved {len(tables)} tables in {release}")


def _single(folder):
    with StandIn() as unreal, Callboard(folder, {"AGENT_UNREAL_MCP_URL": unreal.url}) as server:
        held = _fill(server, server.run, [])
    path = folder / "agent.db"
    with contextlib.closing(sqlite3.connect(path)) as database:
        database.execute("VACUUM")
    return path.read_bytes(), held | {"rows": sqlite_counts(path)}


def _studio(folder):
    with (
        Postgres(folder / "postgres") as postgres,
        Redis(folder / "redis") as redis,
        StandIn() as unreal,
    ):
        settings = {"SECRET_KEY": SECRET_KEY, "AGENT_UNREAL_MCP_URL": unreal.url}
        with Studio(folder, postgres.url, redis.url, webs=1, env=settings) as studio:
            held = _fill(studio.webs[0], studio.run, _STUDIO_LISTS)
        dump = [postgres_program("pg_dump"), "--inserts", "--no-owner", postgres.url]
        sql = subprocess.run(dump, check=True, capture_output=True).stdout
        # Lines that begin with a backslash are psql's, and the test loads this with the driver.
        sql = b"\n".join(line for line in sql.split(b"\n") if not line.startswith(b"\\"))
        return sql, held | {"rows": postgres_counts(postgres)}


def _fill(server, run, lists):
    def manage(*arguments):
        done = run("manage", *arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    manage("create_user", "lead", "--role", "admin", "--password", _PASSWORD)
    manage("create_user", "reviewer", "--role", "approver")
    token = manage("create_token", "lead")
    server.http.headers["Authorization"] = f"Bearer {token}"
    with AgentStub() as agent:
        sample = ReleaseSample(server.http, agent).fill()
        sample.send("POST", "/v1/credentials/set", {"provider": "openai", "apiKey": "fixture-key"})
        _fill_forms(server.url, display=agent.url.replace("http", "ws", 1))
    manage("shell", "-c", _KEEP_SESSIONS)
    named = [route.format(each) for kind, route in _ROUTES.items() for each in sample.ids[kind]]
    answers = {question: ask(server.http, question) for question in [*_LISTS, *lists, *named]}
    sample.leave_a_question(crash=server.kill)
    return {"token": token, "answers": _without_request_ids(answers)}


def _fill_forms(url, display):
    """What only the login page and the admin can make."""
    with httpx.Client(base_url=url, trust_env=False, timeout=60) as browser:

        def submit(path, status=302, **fields):
            browser.get(path)
            fields["csrfmiddlewaretoken"] = browser.cookies["callboard_csrf"]
            answer = browser.post(path, data=fields)
            assert answer.status_code == status, f"{path}: {answer.status_code} {answer.text}"

        submit("/login", 200, username="nobody", password="mistyped")
        submit("/login", username="lead", password=_PASSWORD)
        submit("/admin/avatar/display/add/", url=display, avatar="smith")  # and not enabled
        submit("/admin/sessions_app/trustedclient/add/", name="baker", user=1)
        submit("/admin/social/phrase/add/", character="smith", situation="accept", text="Aye.")
        submit("/admin/sessions_app/toolrule/add/", pattern="delete_*", verdict="deny")
        policy = {"pattern": "boss_*", "strategy": "human", "threshold": "0.25"}
        submit("/admin/orchestration/conflictpolicy/add/", **policy)
        reviewer = {"username": "reviewer", "is_active": "on", "groups": 1, "user_permissions": 1}
        joined = {"date_joined_0": "2026-01-01", "date_joined_1": "09:00"}
        submit("/admin/auth/user/3/change/", **reviewer, **joined)


def _without_request_ids(answers):
    for answer in answers.values():
        if isinstance(answer, dict):
            answer.pop("requestId", None)
    return answers


if __name__ == "__main__":
    main()
