"""The recipe routes. They stand here, above the gate, since they read and begin sessions."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.wire.paging import in_query, page_of
from planner.wire.shapes import Wire
from sessions_app.gate import recipes
from sessions_app.gate.wire import SessionAnswer
from sessions_app.history.wire import Paged
from sessions_app.logs import logged, note
from sessions_app.recipes import store, wire


class Deleted(Wire):
    deleted: str


@extend_schema(
    methods=["GET"],
    operation_id="recipes_list",
    parameters=in_query(Paged),
    responses=wire.RecipeList,
)
@extend_schema(methods=["POST"], request=wire.NewRecipe, responses=wire.RecipeAnswer)
@api_view(["GET", "POST"])
def recipe_list(request: Request) -> Response:
    """List the caller's recipes. Or make one, from sessions or from an exported file."""
    if request.method != "POST":
        query = Paged.model_validate(request.query_params.dict())
        shown, has_more = page_of(store.owned_by(request.user), query, wire.RecipeInfo.of)
        return Response(wire.RecipeList(count=len(shown), recipes=shown, has_more=has_more))
    made = recipes.save(wire.NewRecipe.model_validate(request.data), by=request.user)
    return Response(wire.RecipeAnswer(recipe=wire.RecipeInfo.of(made)))


@extend_schema(methods=["GET"], responses=wire.RecipeFile)
@extend_schema(methods=["PATCH"], request=wire.Naming, responses=wire.RecipeAnswer)
@extend_schema(methods=["DELETE"], responses=Deleted)
@api_view(["GET", "PATCH", "DELETE"])
def one_recipe(request: Request, recipe: str) -> Response:
    """Export, rename or delete a recipe, given by its id or its name."""
    found = store.find(recipe, request.user)
    if request.method == "PATCH":
        store.rename(found, wire.Naming.model_validate(request.data).name, by=request.user)
        return Response(wire.RecipeAnswer(recipe=wire.RecipeInfo.of(found)))
    if request.method == "DELETE":
        store.delete(found, by=request.user)
        return Response(Deleted(deleted=found.name))
    return Response(wire.RecipeFile.of(found))


@logged("session")
@extend_schema(request=wire.RecipeRun, responses=SessionAnswer)
@api_view(["POST"])
def run(request: Request, recipe: str) -> Response:
    """Begin one session that runs a recipe on some actors."""
    found = store.find(recipe, request.user)
    body = wire.RecipeRun.model_validate(request.data or {})
    answer = recipes.run(found, body.actor_names, body.editor_id, by=request.user, mode=body.mode)
    note(request, request={"title": f"Run {found}"}, decision=answer.decision.brief())
    return Response(answer)


urlpatterns = [
    path("v1/recipes", recipe_list),
    path("v1/recipes/<str:recipe>", one_recipe),
    path("v1/recipes/<str:recipe>/run", run),
]
