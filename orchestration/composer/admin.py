"""Tools and goals are edited here under the routes' own rules. Runs are read-only."""

from typing import Any

import pydantic
from django import forms
from django.contrib import admin
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import QuerySet
from django.http import HttpRequest

from orchestration.composer.catalogue import registry
from orchestration.composer.models import Run, RunStep, StoredArtefact, StoredGoal, StoredTool
from orchestration.composer.runs import service
from orchestration.composer.wire import GoalDefinition, ToolDefinition
from planner.scene.wording import counted
from planner.wire.errors import explain
from planner.wire.json import BadJson, parse_json
from sessions_app.gate.admin import RecordAdmin


class _JsonField(forms.JSONField):
    """Django's own lets through NaN and NUL, which PostgreSQL cannot store."""

    widget = forms.Textarea(attrs={"rows": 2, "cols": 70})

    def to_python(self, value: Any) -> Any:
        try:
            return parse_json(((value or "").strip() or "null").encode(), unique_keys=True)
        except BadJson as error:
            raise ValidationError(f"This {error}.") from None


class _CheckedForm(forms.ModelForm[Any]):
    def clean(self) -> dict[str, Any]:
        super().clean()
        if not self.errors:
            given = {key: value for key, value in self.cleaned_data.items() if value is not None}
            try:
                self.cleaned_data |= self.checked(given)
            except pydantic.ValidationError as error:
                raise ValidationError(explain(error)) from None
        return self.cleaned_data

    def checked(self, given: dict[str, Any]) -> dict[str, Any]:
        raise NotImplementedError


class _ToolForm(_CheckedForm):
    def checked(self, given: dict[str, Any]) -> dict[str, Any]:
        given.pop("agent", None)
        tool = ToolDefinition.model_validate(given)
        registry.check_tool(tool)
        return registry.columns_of(tool)


class _GoalForm(_CheckedForm):
    def checked(self, given: dict[str, Any]) -> dict[str, Any]:
        return {"facts": list(GoalDefinition.model_validate(given).facts)}


class _OwnedAdmin(admin.ModelAdmin[Any]):
    readonly_fields = ["owner"]
    formfield_overrides = {models.JSONField: {"form_class": _JsonField}}

    def save_model(self, request: HttpRequest, obj: Any, form: Any, change: bool) -> None:
        if not change:
            obj.owner = request.user
        super().save_model(request, obj, form, change)


@admin.register(StoredTool)
class ToolAdmin(_OwnedAdmin):
    form = _ToolForm
    list_display = ["tool_id", "name", "capabilities", "requires", "cost", "agent"]
    list_filter = ["agent"]
    list_select_related = ["agent"]
    search_fields = ["tool_id", "name"]


@admin.register(StoredGoal)
class GoalAdmin(_OwnedAdmin):
    form = _GoalForm
    list_display = ["name", "facts"]
    search_fields = ["name"]


@admin.register(Run)
class RunAdmin(RecordAdmin):
    list_display = ["created_at", "title", "status", "outcome", "dry_run", "owner"]
    list_filter = ["status", "outcome", "dry_run"]
    search_fields = ["id", "title", "task__task_id", "owner__username"]
    actions = ["cancel"]

    @admin.action(description="Cancel selected runs")
    def cancel(self, request: HttpRequest, chosen: QuerySet[Run]) -> None:
        going = list(chosen.filter(status__in=Run.OPEN).values_list("pk", flat=True))
        for run_id in going:
            service.cancel(str(run_id), by=request.user)
        self.message_user(request, f"Cancelled {counted(len(going), 'run')}.")


@admin.register(RunStep)
class StepAdmin(RecordAdmin):
    owner_field = "run__owner"
    list_display = ["__str__", "run", "plan", "status", "attempts"]
    list_filter = ["status"]
    search_fields = ["definition__tool_id", "run__title", "key"]
    ordering = ["-id"]


@admin.register(StoredArtefact)
class ArtefactAdmin(RecordAdmin):
    owner_field = "step__run__owner"
    list_display = ["name", "media_type", "step"]
    search_fields = ["id", "name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return super().get_queryset(request).defer("data")
