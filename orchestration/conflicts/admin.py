from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from orchestration.conflicts import records
from orchestration.conflicts.models import AgentRecord, ConflictPolicy, ConflictReview
from planner.scene.wording import counted
from sessions_app.callers import decides
from sessions_app.gate.admin import RecordAdmin


@admin.register(ConflictPolicy)
class ConflictPolicyAdmin(admin.ModelAdmin[ConflictPolicy]):
    list_display = ["pattern", "strategy", "threshold"]
    list_filter = ["strategy"]
    search_fields = ["pattern"]


@admin.register(ConflictReview)
class ConflictReviewAdmin(RecordAdmin):
    list_display = ["created_at", "target_element_id", "strategy", "status", "chosen_id", "owner"]
    list_filter = ["status", "strategy"]
    search_fields = ["target_element_id", "task_id", "owner__username"]


@admin.register(AgentRecord)
class AgentRecordAdmin(RecordAdmin):
    list_display = ["agent_id", "chosen", "passed_over", "weight"]
    search_fields = ["agent_id"]
    actions = ["reset"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[AgentRecord]:
        return AgentRecord.objects.all()  # a record has no owner

    def has_reset_permission(self, request: HttpRequest) -> bool:
        return decides(request.user)

    def weight(self, record: AgentRecord) -> str:
        return f"{float(record.weight):.2f}"

    @admin.action(description="Reset the selected records", permissions=["reset"])
    def reset(self, request: HttpRequest, rows: QuerySet[AgentRecord]) -> None:
        count = records.reset([row.agent_id for row in rows], by=request.user)
        self.message_user(request, f"Reset {counted(count, 'record')}.")
