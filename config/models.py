"""Bearer tokens, for programs that call a server which needs accounts."""

import hashlib
import secrets

from django.conf import settings
from django.contrib.auth.models import User
from django.db import models


def _digest(secret: str) -> str:
    # A fast hash is enough: the secret has 256 random bits, so there is nothing to guess.
    return hashlib.sha256(secret.encode()).hexdigest()


class TokenManager(models.Manager["Token"]):
    def issue(self, user: User, name: str = "") -> str:
        """Return a new secret. Only its hash is stored, so it cannot be shown again."""
        secret = f"cb_{secrets.token_urlsafe(32)}"
        self.create(user=user, name=name, digest=_digest(secret))
        return secret

    def user_for(self, secret: str) -> User | None:
        valid = self.filter(digest=_digest(secret), revoked_at=None, user__is_active=True)
        token = valid.select_related("user").first()
        return token.user if token else None


class Token(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=120, blank=True)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True, blank=True)

    objects = TokenManager()

    def __str__(self) -> str:
        return self.name or f"Token {self.pk}"
