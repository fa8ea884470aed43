from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from config.models import Token

admin.site.site_header = admin.site.site_title = "Callboard"


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    list_display = ("__str__", "user", "created_at", "revoked_at")
    search_fields = ("name", "user__username")
    readonly_fields = ("user", "created_at", "revoked_at")
    actions = ("revoke",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False  # `create_token` does it, since it can show the secret

    @admin.action(description="Revoke selected tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: QuerySet[Token]) -> None:
        count = tokens.filter(revoked_at=None).update(revoked_at=timezone.now())
        self.message_user(request, f"Revoked {count}.")
