from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from config.models import IdempotencyKey, LoginAttempt, Token, TokenQuerySet

admin.site.site_header = admin.site.site_title = "Callboard"


@admin.register(Token)
class TokenAdmin(admin.ModelAdmin[Token]):
    list_display = ("__str__", "id", "user", "agent", "created_at", "revoked_at")
    search_fields = ("name", "user__username")
    list_filter = ("agent",)
    actions = ("revoke",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser  # whoever makes a token can act as its user

    def get_readonly_fields(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        return ["user", "agent", "created_at", "revoked_at"] if obj else []

    def get_exclude(self, request: HttpRequest, obj: Token | None = None) -> list[str]:
        return ["revoked_at"]

    def save_model(self, request: HttpRequest, obj: Token, form: Any, change: bool) -> None:
        if not change:
            vars(obj)["secret"] = obj.new_secret()
        obj.save(update_fields=["name"] if change else None)  # a revocation must not be undone

    def response_add(
        self, request: HttpRequest, obj: Token, post_url_continue: str | None = None
    ) -> HttpResponse:
        """A page rather than a message, which would put the secret in a cookie."""
        context = self.admin_site.each_context(request) | {"title": "New token", "token": obj}
        return render(request, "config/new_token.html", context)

    @admin.action(description="Revoke selected tokens", permissions=["change"])
    def revoke(self, request: HttpRequest, tokens: TokenQuerySet) -> None:
        self.message_user(request, f"Revoked {tokens.revoke()}.")


@admin.register(LoginAttempt)
class LoginAttemptAdmin(admin.ModelAdmin[LoginAttempt]):
    """Deleting attempts lets their name and address try again at once."""

    list_display = ("address", "created_at")
    search_fields = ("address",)
    readonly_fields = ("name", "address", "created_at")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False


@admin.register(IdempotencyKey)
class IdempotencyKeyAdmin(admin.ModelAdmin[IdempotencyKey]):
    """Deleting a key lets its request run again. Answers are for their callers alone."""

    list_display = fields = readonly_fields = ("digest", "status", "created_at")
    search_fields = ("digest",)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False
