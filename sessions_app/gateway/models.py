from fnmatch import fnmatchcase

from django.db import models

from sessions_app.gate.models import Session

NAME_LENGTH = 400
MIRROR = "unreal-mcp"
"""The editor that stands for the upstream while no plugin is connected. It holds only the actors
that calls have named."""


class ToolRule(models.Model):
    """An admin's word on some of the upstream's tools."""

    class Verdict(models.TextChoices):
        DENY = "deny"
        HOLD = "hold"
        ALLOW = "allow"

    pattern = models.CharField(
        max_length=NAME_LENGTH,
        unique=True,
        help_text="Such as *.MaterialTools.* or delete_*. It may match the whole name, or its end"
        " after a dot. * is any text and ? any one character; capitals do not matter.",
    )
    verdict = models.CharField(
        max_length=5,
        choices=Verdict,
        help_text="Deny comes before hold, and hold before allow. A script or a deletion is"
        " allowed only by a pattern with no * or ?.",
    )

    class Meta:
        db_table = "tool_rules"
        verbose_name = "gateway rule"
        ordering = ["pattern"]

    def __str__(self) -> str:
        return self.pattern

    def matches(self, name: str) -> bool:
        pattern = self.pattern.casefold().replace("[", "[[]")
        return any(fnmatchcase(name.casefold(), each) for each in (pattern, f"*.{pattern}"))

    @property
    def is_exact(self) -> bool:
        return not {"*", "?"} & set(self.pattern)


class KnownTool(models.Model):
    """A tool's definition as it was first seen, or as a person last approved a call to it."""

    name = models.CharField(primary_key=True, max_length=NAME_LENGTH)
    digest = models.CharField(max_length=64)

    class Meta:
        db_table = "known_tools"

    def __str__(self) -> str:
        return self.name


class ForwardedCall(models.Model):
    """The call behind a session, and what came of it."""

    session = models.OneToOneField(Session, models.CASCADE, primary_key=True, related_name="call")
    toolset = models.CharField(max_length=NAME_LENGTH, blank=True)
    tool = models.CharField(max_length=NAME_LENGTH)
    arguments = models.JSONField()
    digest = models.CharField(max_length=64, help_text="Of the definition that is being approved.")
    redefined = models.BooleanField(default=False, help_text="That differs from the known one.")
    result = models.JSONField(null=True, blank=True)
    observed = models.JSONField(
        null=True, blank=True, help_text="What the plugin saw change afterwards, if one watched."
    )

    class Meta:
        db_table = "forwarded_calls"

    def __str__(self) -> str:
        return self.tool
