"""The agents' routes refuse in their own two forms, whichever layer refuses."""

import re

from orchestration.agents.errors import Code

UNKNOWN_TASK = "unknown_task"

_TASK_ROUTE = re.compile(r"(/api/v1)?/(execute_agent/?$|task_status/)")
_OTHER_ROUTE = re.compile(r"/api/v1/|/(register_agent|discover_agents|agents|post_event|status)/?$")
_CODES = {401: Code.PERMISSION_DENIED, 403: Code.PERMISSION_DENIED, 500: Code.EXECUTION_ERROR}


def is_agent_route(path: str) -> bool:
    return bool(_TASK_ROUTE.match(path) or _OTHER_ROUTE.match(path))


def failed(task_id: str, code: Code, message: str) -> dict[str, object]:
    error = {"code": code.value, "message": message}
    return {"task_id": task_id, "status": "failed", "result": None, "error": error}


def reword(path: str, status: int, message: str) -> tuple[int, dict[str, object]]:
    if not _TASK_ROUTE.match(path):
        return status, {"detail": message}
    if status == 415:  # the contract has one status for every body that is not JSON
        status = 400
    return status, failed(UNKNOWN_TASK, _CODES.get(status, Code.INVALID_REQUEST), message)
