from importlib import import_module

from django.apps import AppConfig
from django.conf import settings
from django.db.models.signals import post_delete, post_migrate, post_save


class CallboardConfig(AppConfig):
    name = "config"
    verbose_name = "Access"

    def ready(self) -> None:
        from config import callers
        from config.access import roles

        import_module("config.celery")
        post_migrate.connect(callers.create_owner, sender=self)
        post_migrate.connect(roles.create_groups, sender=self)
        for signal in (post_save, post_delete):
            signal.connect(callers.forget_owner, sender=settings.AUTH_USER_MODEL)
