"""The level's MCP tools. They look and propose; none of them approves."""

import time
from collections.abc import Callable, Generator, Sequence
from typing import Any, TypeVar
from uuid import UUID

from django.urls import reverse

from planner.scene.actors import Actor, stored_actors
from planner.scene.commands import Risk
from planner.scene.preview import preview as changes_of
from sessions_app.callers import Caller
from sessions_app.gate import policy, proposals, rights, start, steps
from sessions_app.gate.locking import visible_to
from sessions_app.gate.machine import Status
from sessions_app.gate.overview import overviews
from sessions_app.gate.policy import OverLimit
from sessions_app.gate.undo import undo
from sessions_app.gate.wire import SessionAnswer
from sessions_app.gateway import calls
from sessions_app.levels import access, store
from sessions_app.levels.models import Editor
from sessions_app.levels.wire import EditorInfo, EditorList
from sessions_app.mcp import wire

_T = TypeVar("_T")
_Link = Callable[[str], str]

_LONGEST_PAUSE_SECONDS = 0.25
_NOTHING_PLANNED = "Nothing was changed; see assistantText. To try again, send a whole new request."
_ADVICE = {
    Status.WAITING: "A person must decide. Give them the url, then call wait_for_session.",
    Status.READY: "It is approved and goes to the editor. Call wait_for_session for the outcome.",
}


def list_editors(arguments: wire.Page, *, by: Caller) -> EditorList:
    """List the editors that you can work in: each one's id, project, open map and commands, and
    whether it is connected. Call this first."""
    editors = access.visible_to(by)
    page = tuple(map(EditorInfo.of, editors[_window(arguments)]))
    more = editors.count() > arguments.offset + len(page)
    return EditorList(count=len(page), editors=page, has_more=more)


def find_actors(arguments: wire.ActorQuery, *, by: Caller) -> wire.FoundActors:
    """Find actors in an editor's level, a page at a time, with their transforms, tags and
    folders. Filters combine and ignore case. Aim edits at name, which is unique; labels are not."""
    editor = access.find(arguments.editor_id, by)
    actors = store.selected(editor) if arguments.selected else store.level_of(editor)
    page, place = _paged([each for each in actors if _fits(each, arguments)], arguments, editor)
    described = stored_actors(page)
    if not arguments.components:
        for actor in described:
            actor.pop("components", None)
    return wire.FoundActors(actors=described, **place)


def find_assets(arguments: wire.AssetQuery, *, by: Caller) -> wire.FoundAssets:
    """Find the meshes, materials and actor classes of an editor's project, a page at a time. Use
    these exact paths in actions."""
    editor = access.find(arguments.editor_id, by)
    assets = store.level_of(editor).assets
    kinds: dict[wire.AssetKind, tuple[str, ...]] = {
        "mesh": assets.mesh_paths,
        "material": assets.material_paths,
        "class": assets.actor_classes,
    }
    matches = [
        (kind, path)
        for kind, paths in kinds.items()
        if arguments.kind in (None, kind)
        for path in paths
        if _has_words(path, arguments.query)
    ]
    page, place = _paged(matches, arguments, editor)
    return wire.FoundAssets(assets=[wire.Asset(kind=k, path=path) for k, path in page], **place)


def preview(
    arguments: wire.Rehearsal, *, by: Caller, client: str, link: _Link
) -> wire.Forecast | wire.SessionReport:
    """Show what a prompt or a list of actions would change, actor by actor, with its risk. A dry
    run: nothing is stored and nobody is asked. With a sessionId, show that session as it stands."""
    if arguments.session_id:
        return _present(arguments.session_id, by, link)
    asker: dict[str, Any] = {"by": by, "client": client, "editor_id": arguments.editor_id}
    asker["over_limit"] = OverLimit(arguments.over_limit)
    if arguments.actions:
        request = proposals.consider(arguments.actions, title="Preview", **asker)
    else:
        prompt = arguments.prompt or ""
        request = proposals.consider_words(prompt, arguments.selection, dry_run=True, **asker)
    proposal, plan = request.proposal, request.proposal.plan
    return wire.Forecast(
        editor_id=arguments.editor_id,
        summary=plan.summary,
        steps=plan.steps,
        actions=plan.actions,
        risk=max((each.risk for each in plan.actions), key=lambda r: r.rank, default=Risk.LOW),
        needs_approval=any(policy.needs_approval(a, request.task.mode) for a in plan.actions),
        denial=proposal.denial or None,
        assistant_text=proposal.assistant_text,
        preview=wire.Preview.of(changes_of(plan.actions, request.scene.level)),
    )


def wait_for_session(
    arguments: wire.Wait, *, by: Caller, link: _Link
) -> Generator[float, None, wire.SessionReport]:
    """Wait for a session's outcome: completed, or failed (rejected too) with the reason. At the
    timeout it gives the present status; then call it again, and do not send the edit twice."""
    unfinished = visible_to(by).filter(pk=arguments.session_id, status__in=list(_ADVICE))
    deadline, pause = time.monotonic() + arguments.timeout_seconds, 0.01
    # Polled, since another process may take the approval or the result.
    while (left := deadline - time.monotonic()) > 0 and unfinished.exists():
        yield min(pause, left)
        pause = min(pause * 1.5, _LONGEST_PAUSE_SECONDS)
    return _present(arguments.session_id, by, link)


def plan_request(
    arguments: wire.Request, *, by: Caller, client: str, link: _Link
) -> wire.SessionReport:
    """Plan an edit from plain words and submit it as a session. Answers at once, with a preview
    and the url where a person decides. If nothing is planned, assistantText says why."""
    request = proposals.consider_words(
        arguments.prompt,
        arguments.selection,
        by=by,
        client=client,
        editor_id=arguments.editor_id,
        over_limit=OverLimit(arguments.over_limit),
    )
    return _report(start.open_session(request, start.START_ROUTE), by, link)


def propose_actions(
    arguments: wire.Actions, *, by: Caller, client: str, link: _Link
) -> wire.SessionReport:
    """Submit exact editor commands as one session. For arranging, prefer the layout commands:
    Callboard does the arithmetic. Answers at once, with a preview and the url where a person
    decides. Distances are in centimetres, angles in degrees, and Z is up."""
    answer = proposals.propose(
        arguments.actions,
        by=by,
        client=client,
        title=arguments.title,
        editor_id=arguments.editor_id,
        over_limit=OverLimit(arguments.over_limit),
    )
    return _report(answer, by, link)


def undo_session(
    arguments: wire.Undo, *, by: Caller, client: str, link: _Link
) -> wire.SessionReport:
    """Revert all that an ended session changed. The undo is a new session, which a person decides
    on as on any other. It is refused if a later edit changed the same values."""
    mode = rights.mode_for(client, by)
    over_limit = OverLimit(arguments.over_limit)
    answer = undo(arguments.session_id, by=by, mode=mode, client=client, over_limit=over_limit)
    return _report(answer, by, link)


def _present(session_id: UUID, by: Caller, link: _Link) -> wire.SessionReport:
    return _report(
        SessionAnswer(decision=steps.resume(session_id, by=by, as_reader=False)), by, link
    )


def _report(answer: SessionAnswer, by: Caller, link: _Link) -> wire.SessionReport:
    decision = answer.decision
    (overview,) = overviews(visible_to(by).filter(pk=decision.session_id))
    session = overview.session
    return wire.SessionReport(
        decision=decision.brief(),
        assistant_text=answer.assistant_text,
        editor_id=session.editor_id,
        risk=overview.risk,
        preview=wire.Preview.of(overview.changes, session.plan.created_actors),
        url=link(reverse("session", args=[session.id])),
        advice=_NOTHING_PLANNED if answer.assistant_text else _ADVICE.get(decision.status),
        tool_result=calls.result_of(session.id) if overview.forwarded else None,
    )


def _fits(actor: Actor, wanted: wire.ActorQuery) -> bool:
    actor_class, tag = wanted.actor_class.strip().casefold(), wanted.tag.strip()
    folder = wanted.folder.strip().strip("/").casefold()
    if actor_class and actor_class != (actor.actor_class or "").casefold():
        return False
    if tag and not actor.has_tag(tag):
        return False
    if folder and not f"{actor.folder or ''}/".casefold().startswith(f"{folder}/"):
        return False
    meshes = (part.mesh for part in actor.components or ())
    facts = (actor.name, actor.label, actor.actor_class, actor.folder, *(actor.tags or ()), *meshes)
    return _has_words(" ".join(filter(None, facts)), wanted.query)


def _has_words(text: str, query: str) -> bool:
    text = text.casefold()
    return all(word in text for word in query.casefold().split())


def _window(page: wire.Page) -> slice:
    return slice(page.offset, page.offset + min(page.limit, wire.MAX_PAGE))


def _paged(
    matches: Sequence[_T], page: wire.Page, editor: Editor
) -> tuple[Sequence[_T], dict[str, Any]]:
    """One page of the matches, and the fields of `Found` that say where it lies."""
    window = _window(page)
    shown, more = matches[window], len(matches) > window.stop
    return shown, {
        "editor_id": editor.id,
        "map_name": editor.map_name or None,
        "total": len(matches),
        "count": len(shown),
        "has_more": more,
        "next_offset": window.stop if more else None,
    }


READING = (list_editors, find_actors, find_assets, preview, wait_for_session)
CHANGING = (plan_request, propose_actions, undo_session)
