"""The task and session logs: one entry for every call, answered or refused."""

from sessions_app.logs.recording import logged, logged_call, note, request_id
from sessions_app.logs.store import DailyFiles, Kind, LogStore, log_store

__all__ = [
    "DailyFiles",
    "Kind",
    "LogStore",
    "log_store",
    "logged",
    "logged_call",
    "note",
    "request_id",
]
