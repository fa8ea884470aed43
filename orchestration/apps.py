from django.apps import AppConfig


class OrchestrationConfig(AppConfig):
    name = "orchestration"
    verbose_name = "Agents and tools"
    default_auto_field = "django.db.models.BigAutoField"
