from typing import Any

import pydantic
from django import forms
from django.contrib import admin
from django.http import HttpRequest

from orchestration.agents import wire
from orchestration.agents.models import Agent, AgentEvent, Task
from orchestration.agents.registry import BUILT_IN
from planner.wire.errors import explain
from sessions_app.gate.admin import RecordAdmin


def _checked(shape: Any, value: object) -> Any:
    """The form holds a field to the same rules as `/register_agent`."""
    try:
        return pydantic.TypeAdapter(shape).validate_python(value)
    except pydantic.ValidationError as error:
        raise forms.ValidationError(explain(error).replace("the body", "This", 1)) from None


class _AgentForm(forms.ModelForm[Agent]):
    class Meta:
        widgets = {"endpoint": forms.TextInput({"size": 60})}

    def clean_id(self) -> Any:
        if self.cleaned_data["id"] in BUILT_IN:
            raise forms.ValidationError("A built-in agent has this id.")
        return _checked(wire.Name, self.cleaned_data["id"])

    def clean_capabilities(self) -> Any:
        return _checked(wire.Capabilities, self.cleaned_data["capabilities"] or [])

    def clean_endpoint(self) -> Any:
        return _checked(wire.Endpoint, self.cleaned_data["endpoint"])


@admin.register(Agent)
class AgentAdmin(admin.ModelAdmin[Agent]):
    form = _AgentForm
    fields = ["id", "endpoint", "capabilities", "owner"]
    list_display = ["id", "endpoint", "capabilities", "owner", "registered_at"]
    list_select_related = ["owner"]
    search_fields = ["id", "endpoint", "owner__username"]

    def get_readonly_fields(self, request: HttpRequest, obj: Agent | None = None) -> list[str]:
        return ["id"] if obj else []

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"owner": request.user.pk}


@admin.register(Task)
class TaskAdmin(RecordAdmin):
    list_display = ["task_id", "agent_id", "status", "owner", "created_at"]
    list_filter = ["status"]
    list_select_related = ["owner"]
    search_fields = ["task_id", "agent_id", "owner__username"]


@admin.register(AgentEvent)
class AgentEventAdmin(RecordAdmin):
    list_display = ["event_type", "task_id", "owner", "created_at"]
    list_select_related = ["owner"]
    search_fields = ["event_type", "task_id", "owner__username"]
