"""Why a task fails, in the envelope's own codes."""

from enum import StrEnum


class Code(StrEnum):
    INVALID_REQUEST = "INVALID_REQUEST"
    INVALID_PARAMETERS = "INVALID_PARAMETERS"
    PERMISSION_DENIED = "PERMISSION_DENIED"
    AGENT_NOT_FOUND = "AGENT_NOT_FOUND"
    TASK_NOT_FOUND = "TASK_NOT_FOUND"
    TOOLCHAIN_CONNECTION_ERROR = "TOOLCHAIN_CONNECTION_ERROR"
    AGENT_INTERFACE_ERROR = "AGENT_INTERFACE_ERROR"
    EXECUTION_ERROR = "EXECUTION_ERROR"
    TASK_IN_PROGRESS_OR_FAILED = "TASK_IN_PROGRESS_OR_FAILED"


HTTP_STATUS = {
    Code.INVALID_REQUEST: 400,
    Code.INVALID_PARAMETERS: 400,
    Code.PERMISSION_DENIED: 403,
    Code.AGENT_NOT_FOUND: 404,
    Code.TASK_NOT_FOUND: 404,
    Code.TOOLCHAIN_CONNECTION_ERROR: 502,
    Code.AGENT_INTERFACE_ERROR: 500,
    Code.EXECUTION_ERROR: 500,
    Code.TASK_IN_PROGRESS_OR_FAILED: 200,
}


class AgentError(Exception):
    def __init__(self, code: Code, message: str) -> None:
        super().__init__(message)
        self.code, self.message = code, message
        self.status = HTTP_STATUS[code]


class TaskIdReused(AgentError):
    def __init__(self, task_id: str) -> None:
        super().__init__(
            Code.INVALID_REQUEST,
            f"The task_id '{task_id}' was already used with another body; send a new task_id.",
        )
        self.status = 409


class InvalidParameters(ValueError):
    """The text names the cause. Raise it before anything is done: the task's id is freed."""
