from django.apps import AppConfig


class AvatarConfig(AppConfig):
    name = "avatar"
    verbose_name = "Faces"
    default_auto_field = "django.db.models.BigAutoField"
