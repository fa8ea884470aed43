from django.apps import AppConfig


class OrchestrationConfig(AppConfig):
    name = "orchestration"
    verbose_name = "Agents and tools"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        from orchestration.composer.tasks import on_session_changed
        from sessions_app.gate.signals import session_changed

        session_changed.connect(on_session_changed)
