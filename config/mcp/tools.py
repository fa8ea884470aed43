"""Makes tools of the apps' plain functions, and runs them off the event loop.

A function's name and docstring are the tool's, and its `arguments` parameter is a pydantic model.
It may also ask for `by` (the caller), `client` (its name) and `link` (makes a path absolute).
One that waits is a generator: it yields the seconds to pause, and holds no thread meanwhile.
A module lists its tools in READING and CHANGING, and `_GROUPS`, at the end, lists the modules.
"""

import asyncio
import inspect
from collections.abc import Callable, Generator, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar, get_type_hints
from urllib.parse import urljoin

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import close_old_connections
from pydantic import BaseModel

from avatar import mcp_tools as avatar
from config.mcp.admission import Admission
from orchestration import mcp_tools as orchestration
from planner.scene.level import CannotApply
from planner.scene.reference import self_contained
from planner.wire.json import parse_json
from planner.wire.tools import loosened
from sessions_app.logs import logged_call, note
from sessions_app.mcp import gateway, history, looking, viewing
from sessions_app.mcp import tools as sessions_app
from social import mcp_tools as social

_T = TypeVar("_T")

_pool = ThreadPoolExecutor(settings.VIEW_THREADS, thread_name_prefix="mcp")


@dataclass(frozen=True)
class Tool:
    function: Callable[..., object]
    read_only: bool
    group: str

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def schema(self) -> dict[str, Any]:
        # A shape that keeps a specification's own spelling also reports its errors in it.
        by_alias = self._shape.model_config.get("loc_by_alias", True)
        return self_contained(self._shape, by_alias=by_alias)

    async def call(self, arguments: Mapping[str, object], admission: Admission) -> object:
        result = await on_a_thread(self._begin, arguments, admission)
        if not isinstance(result, Generator):
            return result
        while not isinstance(pause := await on_a_thread(_resume, result), StopIteration):
            await asyncio.sleep(pause)
        return pause.value

    @cached_property
    def _shape(self) -> type[BaseModel]:
        shape: type[BaseModel] = get_type_hints(self.function).get("arguments", _NoArguments)
        return shape

    def _begin(self, arguments: Mapping[str, object], admission: Admission) -> object:
        request = admission.request
        offered = {
            "by": request.user,
            "client": admission.client,
            "link": partial(urljoin, settings.AGENT_PUBLIC_URL or request.build_absolute_uri("/")),
        }
        wanted = inspect.signature(self.function).parameters
        given = loosened(dict(arguments), self.schema, _parsed)

        def run() -> object:
            values = {**offered, "arguments": self._shape.model_validate(given)}
            try:
                return self.function(**{name: values[name] for name in wanted})
            except CannotApply as reason:
                raise ValidationError(str(reason)) from None

        if self.read_only or "by" not in wanted:  # as on the routes, only edits are logged
            return run()
        with logged_call("session", request):
            note(request, client=admission.client, tool=self.function.__name__, request=given)
            result = run()
            note(request, decision=getattr(result, "decision", None))
        return result


class _NoArguments(BaseModel):
    pass


def _parsed(text: str) -> object:
    """JSON inside a string meets the same guards as the body."""
    return parse_json(text.encode(), max_depth=settings.AGENT_MAX_JSON_DEPTH)


async def on_a_thread(function: Callable[..., _T], *arguments: object) -> _T:
    def run() -> _T:
        close_old_connections()
        try:
            return function(*arguments)
        finally:
            close_old_connections()

    return await asyncio.get_running_loop().run_in_executor(_pool, run)


def _resume(waiting: Generator[float, None, object]) -> float | StopIteration:
    try:
        return next(waiting)
    except StopIteration as end:  # a future cannot raise this one
        return end


_GROUPS = {
    "level": (
        looking,
        viewing,
        sessions_app,
        history,
        gateway,
    ),
    "agents": (orchestration,),
    "face": (avatar,),
    "characters": (social,),
}
TOOLS = {
    function.__name__: Tool(function, function in module.READING, group)
    for group, modules in _GROUPS.items()
    for module in modules
    for function in (*module.READING, *module.CHANGING)
}
RESOURCES = avatar.RESOURCES
