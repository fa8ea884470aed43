"""Who may use each route, socket and MCP tool, on things that belong to the author.

A `<name>` in a route, or a `{name}` in a body, is that thing. Bodies of pages are forms.
"""

from typing import NamedTuple

from tests.level import LEVEL_JSON
from tests.orchestration.composer.driving import tool
from tests.orchestration.conflicts.proposing import lift, proposal, request

OK = "ok"
LOGIN = "sent to log in"


class Rule(NamedTuple):
    author: object
    deputy: object
    designer: object
    agent: object
    approver: object
    admin: object
    nobody: object = "turned away"


# fmt: off
#                     author deputy designer agent approver admin
OPEN           = Rule(OK,    OK,    OK,      OK,   OK,      OK, nobody=OK)
ACCOUNTS       = Rule(OK,    OK,    OK,      OK,   OK,      OK)
PEOPLE         = Rule(OK,    403,   OK,      403,  OK,      OK)
APPROVERS      = Rule(403,   403,   403,     403,  OK,      OK)
ADMINS         = Rule(403,   403,   403,     403,  403,     OK)
STAFF          = Rule(LOGIN, LOGIN, LOGIN,   LOGIN, LOGIN,  OK)
PRIVATE        = Rule(OK,    OK,    404,     404,  404,     404)
HER_CHAT       = Rule(OK,    404,   404,     404,  404,     404)
OWN            = Rule(OK,    403,   404,     404,  404,     404)
USES_EDITOR    = Rule(OK,    OK,    404,     404,  404,     OK)
IS_EDITOR      = Rule(OK,    403,   404,     404,  404,     403)
HOLDS_ID       = Rule(OK,    403,   403,     403,  403,     403)
SEES           = Rule(OK,    OK,    404,     404,  OK,      OK)
DECIDES        = Rule(OK,    403,   404,     404,  OK,      OK)
REPORTS        = Rule(OK,    403,   404,     404,  403,     403)
# fmt: on

_TASK = {"prompt": "move Bench up 5", "editorId": "desk"}
_DROP = {"command": "layout.drop", "params": {"actorNames": ["Bench"]}}
_PROPOSAL = {"editorId": "desk", "actions": [_DROP]}
_DISPUTE = request(proposal("a"), task_id="new")
_AGENT = {"agent_id": "new", "capabilities": [], "endpoint": "{endpoint}"}
_TOOL = tool("new", "lit")
_KEY = {"provider": "openai", "apiKey": "sk-not-a-real-key"}
_NO_KEY = {"provider": "openai"}
_SESSION = {"sessionId": "{session_id}"}
_SHOWN = {"shown": "{session_id}:1:1:0"}
_IN_DOUBT = {"shown": "{unknown}:1:1:0"}
_INTENT = {"mood": "happy", "source": "POST", "intensity": 1, "confidence": 1}
_PLAYER = {"userId": "player"}

_GATEWAY = [
    ("POST execute_agent", ACCOUNTS, _DISPUTE),
    ("GET task_status/<task_id>", PRIVATE),
    ("POST register_agent", ADMINS, _AGENT),
    ("GET discover_agents", ACCOUNTS),
    ("GET agents", ACCOUNTS),
    ("POST post_event", ACCOUNTS, {"event_type": "note", "event_data": {}}),
    ("GET status", ACCOUNTS),
]

ROUTES = [
    ("GET health", OPEN),
    ("GET login", OPEN),
    ("POST logout", ACCOUNTS),
    ("GET metrics", ACCOUNTS),
    ("GET v1/schema", ACCOUNTS),
    ("GET v1/docs", ACCOUNTS),
    ("GET mcp", ACCOUNTS),
    ("POST mcp", ACCOUNTS),
    ("DELETE mcp", ACCOUNTS),
    ("GET mcp/", ACCOUNTS),
    ("POST mcp/", ACCOUNTS),
    ("DELETE mcp/", ACCOUNTS),
    ("GET admin", ACCOUNTS),
    ("GET admin/", STAFF),
    ("GET admin/login/", ACCOUNTS),
    # Keys and models
    ("GET v1/providers/status", ACCOUNTS),
    ("POST v1/credentials/set", ADMINS, _KEY),
    ("POST v1/credentials/delete", ADMINS, _NO_KEY),
    ("POST v1/credentials/test", ACCOUNTS, _NO_KEY),
    ("GET v1/models", ACCOUNTS),
    ("POST v1/models/preferences", ADMINS, {"models": []}),
    ("GET settings", ACCOUNTS),
    ("GET settings/gateway", ACCOUNTS),
    ("POST settings/keys/save", ADMINS, _KEY),
    ("POST settings/keys/delete", ADMINS, _NO_KEY),
    ("POST settings/providers/test", ACCOUNTS, _NO_KEY),
    ("POST settings/providers/models", ACCOUNTS, _NO_KEY),
    ("POST settings/providers/default", ADMINS, {"provider": "local"}),
    ("POST settings/preferred-models", ADMINS, _NO_KEY | {"model": "m", "change": "add"}),
    # Chats
    ("GET v1/chats", ACCOUNTS),
    ("POST v1/chats", ACCOUNTS),
    ("GET v1/chats/<chat_id>", HER_CHAT),
    ("PATCH v1/chats/<chat_id>", HER_CHAT, {"title": "Renamed"}),
    ("DELETE v1/chats/<chat_id>", HER_CHAT),
    ("GET v1/chats/<chat_id>/history", HER_CHAT),
    ("GET v1/chats/<chat_id>/details", HER_CHAT),
    ("POST v1/chats/<chat_id>/details", HER_CHAT, {"route": "note", "summary": "A note"}),
    ("GET ", HER_CHAT, {"chat": "{chat_id}"}),
    ("GET workspace/refresh", HER_CHAT, {"chat": "{chat_id}"}),
    ("GET workspace/editors", USES_EDITOR, {"editor": "desk"}),
    ("POST workspace/send", USES_EDITOR, {"prompt": "move Bench up 5", "editor": "desk"}),
    ("GET workspace/steps", ACCOUNTS),
    ("GET workspace/complete", USES_EDITOR, {"editor": "desk", "text": "move Be"}),
    ("POST workspace/cancel", ACCOUNTS),
    ("POST workspace/chats/<chat_id>", HER_CHAT, {"do": "archive"}),
    ("POST workspace/chats/<chat_id>/erase", Rule(OK, 403, 404, 403, 404, 404)),
    # Editors
    ("GET v1/editors", ACCOUNTS),
    ("POST v1/editors/sandbox/reset", PEOPLE),
    ("GET v1/editors/<editor_id>", USES_EDITOR),
    ("PUT v1/editors/<editor_id>", HOLDS_ID, {"project": "Harbour"}),
    ("GET v1/editors/<editor_id>/level", USES_EDITOR),
    ("GET v1/editors/<editor_id>/problems", USES_EDITOR),
    ("PUT v1/editors/<editor_id>/level", IS_EDITOR, LEVEL_JSON),
    ("PUT v1/editors/sandbox/level", PEOPLE, LEVEL_JSON),
    ("PATCH v1/editors/<editor_id>/level", IS_EDITOR, {"mapName": LEVEL_JSON["mapName"]}),
    ("POST v1/editors/<editor_id>/claim", IS_EDITOR, {"claimId": "new-claim"}),
    (
        "POST v1/editors/<editor_id>/results",
        IS_EDITOR,
        {"claimId": "unknown-claim", "sessionId": "{unknown}", "outcome": "applied"},
    ),
    ("POST v1/editors/<editor_id>/answers", IS_EDITOR, {"questionId": "{unknown}"}),
    ("POST v1/editors/<editor_id>/disconnect", IS_EDITOR),
    ("GET map/<editor_id>", SEES),
    ("GET map/<editor_id>/actor", SEES),
    ("GET map/<editor_id>/problems", SEES),
    ("GET map/<editor_id>/<session_id>", SEES),
    ("GET sessions/<session_id>/changes", SEES),
    # Sessions
    ("POST v1/task/plan", USES_EDITOR, _TASK),
    ("POST v1/session/start", USES_EDITOR, _TASK),
    ("POST v1/session/propose", USES_EDITOR, _PROPOSAL),
    ("POST v1/session/resume", SEES, _SESSION),
    ("POST v1/session/approve", DECIDES, _SESSION | {"actionIndex": 0, "approved": True}),
    ("POST v1/session/approve", DECIDES, _SESSION | {"actionIndex": 0, "approved": False}),
    ("POST v1/session/approve", SEES, {"sessionId": "{ready}", "actionIndex": 0, "approved": True}),
    (
        "POST v1/session/next",
        REPORTS,
        {"sessionId": "{ready}", "result": {"actionIndex": 0, "ok": True}},
    ),
    ("POST v1/session/settle", DECIDES, {"sessionId": "{unknown}", "answer": "did_not_run"}),
    ("POST v1/session/undo", SEES, {"sessionId": "{done}"}),
    ("GET v1/task/logs", ADMINS),
    ("GET v1/session/logs", ADMINS),
    ("GET activity", ADMINS),
    ("GET approvals", ACCOUNTS),
    ("GET approvals/count", ACCOUNTS),
    ("POST approvals/approve", DECIDES, _SHOWN),
    ("POST approvals/approve-all", DECIDES, _SHOWN),
    ("POST approvals/run-again", DECIDES, _IN_DOUBT),
    ("POST approvals/it-ran", DECIDES, _IN_DOUBT),
    ("POST approvals/approve-shown", PEOPLE, _SHOWN),
    ("POST approvals/reject-shown", PEOPLE, {"session": "{session_id}"}),
    ("GET sessions/<session_id>", SEES),
    ("POST sessions/<session_id>/reject", DECIDES),
    ("POST sessions/{done}/undo", SEES),
    # History, protections and recipes
    ("GET v1/sessions", ACCOUNTS),
    ("GET v1/editors/<editor_id>/checkpoints", SEES),
    ("POST v1/editors/<editor_id>/checkpoints", SEES, {"name": "Noon"}),
    ("POST v1/editors/<editor_id>/checkpoints/<checkpoint>/rollback", SEES),
    ("POST v1/editors/<editor_id>/rollback", SEES, {"since": "2020-01-01T00:00Z"}),
    ("GET v1/editors/<editor_id>/changes?checkpoint=<checkpoint>", SEES),
    ("GET v1/editors/<editor_id>/changelist?checkpoint=<checkpoint>", SEES),
    ("GET v1/editors/<editor_id>/protections", SEES),
    ("POST v1/editors/<editor_id>/protections", DECIDES, {"actorNames": ["Table"]}),
    ("DELETE v1/editors/<editor_id>/protections/<protection_id>", DECIDES),
    ("GET v1/recipes", ACCOUNTS),
    ("POST v1/recipes", SEES, {"name": "New", "sessionIds": ["{done}"]}),
    ("GET v1/recipes/<recipe>", PRIVATE),
    ("PATCH v1/recipes/<recipe>", OWN, {"name": "Renamed"}),
    ("DELETE v1/recipes/<recipe>", OWN),
    ("POST v1/recipes/<recipe>/run", PRIVATE),
    ("GET history", ACCOUNTS),
    ("GET history/changes", SEES, {"editor": "desk"}),
    ("POST history/checkpoint", SEES, {"editor": "desk", "name": "Noon"}),
    ("POST history/rollback", SEES, {"editor": "desk", "from": "day"}),
    ("GET history/protections", SEES, {"editor": "desk"}),
    ("POST history/protections/add", DECIDES, {"editor": "desk", "what": "Table"}),
    ("POST history/protections/<protection_id>/lift", DECIDES, {"editor": "desk"}),
    ("GET history/recipes", ACCOUNTS),
    ("POST history/recipes/save", SEES, {"name": "New", "session": "{done}"}),
    ("POST history/recipes/import", Rule(400, 400, 400, 400, 400, 400)),
    ("GET history/recipes/<recipe>/export", PRIVATE),
    ("POST history/recipes/<recipe>/rename", OWN, {"name": "Renamed"}),
    ("POST history/recipes/<recipe>/delete", OWN),
    ("POST history/recipes/<recipe>/run", PRIVATE),
    # Agents, reviews and runs
    *_GATEWAY,
    *((call.replace(" ", " api/v1/"), *rest) for call, *rest in _GATEWAY),
    ("DELETE v1/agents/<agent_id>", ADMINS),
    ("GET v1/events", ACCOUNTS),
    ("GET v1/reviews", ACCOUNTS),
    ("GET v1/reviews/<review_id>", SEES),
    ("POST v1/reviews/<review_id>/decide", APPROVERS, {"proposalId": "a"}),
    ("POST v1/reviews/<review_id>/dismiss", APPROVERS),
    ("GET v1/agent-records", ACCOUNTS),
    ("POST v1/agent-records/reset", APPROVERS),
    ("GET reviews", ACCOUNTS),
    ("GET reviews/count", ACCOUNTS),
    ("POST reviews/reset", APPROVERS),
    ("GET reviews/<review_id>", SEES),
    ("POST reviews/<review_id>/choose", APPROVERS, {"proposalId": "a"}),
    ("POST reviews/<review_id>/dismiss", APPROVERS),
    ("GET v1/tools", ACCOUNTS),
    ("POST v1/tools", ADMINS, _TOOL),
    ("GET v1/tools/<tool_id>", ACCOUNTS),
    ("PUT v1/tools/<tool_id>", ADMINS, tool("lamp", "lit")),
    ("DELETE v1/tools/<tool_id>", ADMINS),
    ("GET v1/goals", ACCOUNTS),
    ("POST v1/goals", ADMINS, {"name": "new", "facts": ["lit"]}),
    ("GET v1/goals/<name>", ACCOUNTS),
    ("PUT v1/goals/<name>", ADMINS, {"facts": ["lit"]}),
    ("DELETE v1/goals/<name>", ADMINS),
    ("GET v1/runs", ACCOUNTS),
    ("GET v1/runs/<run_id>", SEES),
    ("POST v1/runs/<run_id>/resume", SEES),
    ("POST v1/runs/<run_id>/cancel", SEES),
    ("GET v1/artefacts/<artefact_id>", SEES),
    ("GET runs", ACCOUNTS),
    ("POST runs/start", ACCOUNTS),
    ("GET runs/<run_id>", SEES),
    ("POST runs/<run_id>/resume", SEES),
    ("POST runs/<run_id>/cancel", SEES),
    # Faces and characters belong to everyone
    ("GET v1/avatars", ACCOUNTS),
    ("POST v1/avatars", ACCOUNTS, {"id": "new"}),
    ("GET v1/avatars/<avatar_id>", ACCOUNTS),
    ("POST v1/avatars/<avatar_id>/mood", ACCOUNTS, {"mood": "happy"}),
    ("GET v1/avatars/<avatar_id>/intents", ACCOUNTS),
    ("POST v1/avatars/<avatar_id>/intents", ACCOUNTS, _INTENT),
    ("GET v1/avatars/<avatar_id>/scene", ACCOUNTS),
    ("POST v1/avatars/<avatar_id>/say", ACCOUNTS, {"text": "Hello."}),
    ("PATCH v1/avatars/<avatar_id>/look", ACCOUNTS, {"hair": "long"}),
    ("POST face/<avatar_id>/look", ACCOUNTS, {"hair": "long"}),
    ("GET face", ACCOUNTS),
    ("GET face/<avatar_id>", ACCOUNTS),
    ("GET face/<avatar_id>/outcomes", ACCOUNTS),
    ("GET v1/characters", ACCOUNTS),
    ("POST v1/characters", ADMINS, {"id": "new", "name": "New"}),
    ("GET v1/characters/<character_id>", ACCOUNTS),
    ("PATCH v1/characters/<character_id>", ADMINS, {"name": "Renamed"}),
    ("POST v1/characters/<character_id>/messages", ACCOUNTS, _PLAYER | {"text": "hello"}),
    ("POST v1/characters/<character_id>/events", ACCOUNTS, _PLAYER | {"event": "help"}),
    ("POST v1/characters/<character_id>/tools/check_relationship", ACCOUNTS, _PLAYER),
    ("DELETE v1/characters/<character_id>", ADMINS),
    ("GET v1/characters/<character_id>/export", ACCOUNTS),
    ("POST v1/characters/<character_id>/import", ADMINS, {"character": {"id": "a", "name": "A"}}),
    ("GET v1/characters/<character_id>/players/<user_id>", ACCOUNTS),
    ("PUT v1/characters/<character_id>/players/<user_id>", ACCOUNTS, {"state": {}}),
    ("DELETE v1/characters/<character_id>/players/<user_id>", ACCOUNTS),
    ("POST characters/<character_id>/score", ACCOUNTS, {"score": "5"}),
    ("POST characters/<character_id>/entry", ADMINS, {"id": "a", "examples": "b", "answers": "c"}),
    ("POST characters/<character_id>/example", ADMINS, {"entry": "fight", "text": "charge"}),
    ("POST characters/<character_id>/backstory", ADMINS, {"backstory": "I build."}),
    ("GET characters", ACCOUNTS),
    ("GET characters/<character_id>", ACCOUNTS),
    ("POST characters/<character_id>/say", ACCOUNTS, {"text": "hello"}),
    ("POST characters/<character_id>/event", ACCOUNTS, {"event": "help"}),
    ("POST characters/<character_id>/start-over", ACCOUNTS),
]

SOCKETS = [
    ("ws/live", ACCOUNTS),
    ("ws/avatars/<avatar_id>", ACCOUNTS),
]

_DESK = {"editorId": "desk"}

TOOLS = [
    ("list_editors", ACCOUNTS, {}),
    ("find_actors", USES_EDITOR, _DESK),
    ("find_assets", USES_EDITOR, _DESK),
    ("describe_commands", USES_EDITOR, _DESK),
    ("measure", USES_EDITOR, _DESK),
    ("check_level", USES_EDITOR, _DESK),
    ("view_level", USES_EDITOR, _DESK | {"width": 300}),
    ("view_level", SEES, _SESSION | {"width": 300}),
    ("preview", USES_EDITOR, _TASK),
    ("preview", SEES, _SESSION),
    ("wait_for_session", SEES, {"sessionId": "{done}"}),
    ("plan_request", USES_EDITOR, _TASK),
    ("propose_actions", USES_EDITOR, _DESK | {"title": "Lift", "actions": [lift(5)]}),
    ("undo_session", SEES, {"sessionId": "{done}"}),
    # No upstream is set here, which only those who may use it are told.
    ("list_toolsets", ADMINS._replace(admin=400), {}),
    ("describe_toolset", ADMINS._replace(admin=400), {"toolset_name": "tools"}),
    ("call_tool", ADMINS._replace(admin=400), {"tool_name": "paint"}),
    ("list_sessions", ACCOUNTS, {}),
    ("list_protections", USES_EDITOR, _DESK),
    ("list_recipes", ACCOUNTS, {}),
    ("save_recipe", SEES, {"name": "New", "sessionIds": ["{done}"]}),
    ("run_recipe", PRIVATE, {"name": "{recipe}"}),
    ("resolve_design_conflict", ACCOUNTS, _DISPUTE["parameters"]),
    ("compose_tools", SEES, {"run_id": "{run_id}"}),
    ("get_current_emotion", ACCOUNTS, {}),
    ("list_displays", ACCOUNTS, {}),
    ("set_emotion", ACCOUNTS, {"mood": "happy"}),
    ("push_emotion_intent", ACCOUNTS, _INTENT),
    ("check_request_persistence", ACCOUNTS, _PLAYER),
    ("check_relationship", ACCOUNTS, _PLAYER),
    ("decline", ACCOUNTS, _PLAYER | {"message": "No."}),
    ("ignore", ACCOUNTS, _PLAYER),
]
