"""In "use M_Gold instead of M_Canvas", what is ruled out is an asset, which says where to edit."""

from dataclasses import replace

from planner.grammar.edits.dressing import Dress, kind_of_asset
from planner.grammar.limits import Limit
from planner.grammar.readings import ask, decline
from planner.grammar.request import Request
from planner.grammar.roster import assets_like, matching
from planner.scene.level import Level


def _names_an_asset(limit: Limit, kind: str, level: Level) -> bool:
    names = limit.mention.names if limit.mention else ()
    other_edits = limit.aspects and kind not in limit.aspects
    if not names or other_edits or any(level.find(name.text) for name in names):
        return False
    paths = level.assets.material_paths if kind == "material" else level.assets.mesh_paths
    name = names[0]
    may_be_an_actor = not limit.aspects and (name.likely or matching(name.words, level))
    described = not may_be_an_actor and bool(assets_like(name.words, paths))
    return kind_of_asset(name.text) == kind or described


def _with(request: Request, old: Dress, new: Dress) -> Request:
    said = [replace(s, wishes=[new if w is old else w for w in s.wishes]) for s in request.said]
    return replace(request, said=said)


def _with_remarked_material(request: Request, dresses: list[Dress]) -> Request:
    """As in "it has M_Canvas, make it M_Gold"."""
    names = (name for mention in request.remarked for name in mention.names)
    old = next((name for name in names if kind_of_asset(name.text) == "material"), None)
    for dress in dresses:
        if old and dress.aspect == "material" and not dress.worn and old.words != dress.asset.words:
            request = _with(request, dress, replace(dress, worn=old))
    return request


def with_replaced_assets(request: Request, level: Level) -> Request:
    """The request with such a limit made part of the edit that it is about."""
    dresses = [w for said in request.said for w in said.wishes if isinstance(w, Dress)]
    found = [
        (limit, limit.mention.names)
        for limit in request.limits
        if limit.mention and any(_names_an_asset(limit, w.aspect, level) for w in dresses)
    ]
    if not found:
        return _with_remarked_material(request, dresses)
    (limit, names), dress = found[0], dresses[0]
    replaces = limit.opening in ("instead of", "rather than")
    if any(name.words == dress.asset.words for name in names) and len(dresses) == 1:
        raise decline(f'You also said "{limit.text}", so I changed nothing.')
    if any(other.protects for other, _ in found) and any(w.slot is None for w in dresses):
        raise ask(f'You said "{limit.text}". Which slot or component should change?')
    if not replaces and limit.opening != "not":
        return request
    if max(len(found), len(dresses), len(names)) > 1 or dress.worn:
        raise ask("Which asset replaces which? Please ask for one at a time.")
    new = replace(dress, worn=names[0], only_if_worn=not replaces)
    others = [other for other in request.limits if other is not limit]
    return replace(_with(request, dress, new), limits=others)
