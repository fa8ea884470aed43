from urllib.parse import urlsplit

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from pydantic import TypeAdapter

from avatar.looks import CHOICES, Look, look_of
from avatar.mood import Mood, MoodState, Source
from avatar.speech import Speech

DEFAULT = "default"
ID_PATTERN = r"^[a-z0-9][a-z0-9_-]{0,63}\Z"
ID_RULE = "must be up to 64 lower-case letters, digits, - or _, and start with a letter or digit"

_STATE = TypeAdapter(MoodState)
_MOODS = [(mood.value, mood.value) for mood in Mood]


class Avatar(models.Model):
    """A face. Only `avatar.service` changes its mood, under a lock on this row."""

    id = models.SlugField(
        primary_key=True, max_length=64, validators=[RegexValidator(ID_PATTERN, f"It {ID_RULE}.")]
    )
    name = models.CharField(max_length=100)
    stored_state = models.JSONField(default=dict, editable=False)
    chosen_look = models.JSONField(default=dict, editable=False)
    said = models.TextField(blank=True, editable=False)
    said_at = models.BigIntegerField(default=0, editable=False)

    class Meta:
        db_table = "avatars"
        ordering = ["id"]

    def __str__(self) -> str:
        return self.id

    @property
    def state(self) -> MoodState:
        return _STATE.validate_python(self.stored_state)

    @state.setter
    def state(self, state: MoodState) -> None:
        self.stored_state = _STATE.dump_python(state, mode="json")

    @property
    def look(self) -> Look:
        return look_of(self.id, self.chosen_look)

    @property
    def speech(self) -> Speech | None:
        return Speech(self.said, self.said_at) if self.said else None

    def look_choices(self) -> list[dict[str, object]]:
        return [
            {"name": name, "label": name.replace("_", " "), "options": list(kind), "chosen": chosen}
            for (name, kind), chosen in zip(CHOICES.items(), self.look, strict=True)
        ]


class IntentRecord(models.Model):
    """A line of the audit trail: what was asked for, and what came of it."""

    avatar = models.ForeignKey(Avatar, models.CASCADE, related_name="intents")
    source = models.CharField(max_length=6, choices=[(s.value, s.value) for s in Source])
    mood = models.CharField(max_length=40)
    intensity = models.FloatField()
    confidence = models.FloatField()
    accepted = models.BooleanField()
    reason = models.TextField()
    resulting_mood = models.CharField(max_length=7, choices=_MOODS)
    resulting_intensity = models.FloatField()
    created_at = models.DateTimeField()

    class Meta:
        db_table = "avatar_intents"
        verbose_name = "intent"
        ordering = ["-id"]

    def __str__(self) -> str:
        return f"{self.mood} from {self.source}"


class WorkMood(models.Model):
    """What an avatar's work wants it to show. Only `avatar.work` changes one."""

    avatar = models.OneToOneField(Avatar, models.CASCADE, primary_key=True, related_name="work")
    wished = models.CharField(max_length=7, choices=_MOODS, blank=True, help_text="Not yet shown.")
    held = models.CharField(
        max_length=7, choices=_MOODS, blank=True, help_text="Returns whenever the face fades."
    )
    transitions = models.JSONField(default=list, help_text="When work changed the mood.")

    class Meta:
        db_table = "avatar_work_moods"

    def __str__(self) -> str:
        return f"Work mood of {self.avatar_id}"


def validate_address(url: str) -> None:
    """Django's URLValidator refuses a bare host name, which is usual on a studio's network."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("ws", "wss") and parts.hostname and parts.port != 0
    except ValueError:
        valid = False
    if not valid or " " in url:
        raise ValidationError("Write the address like ws://192.168.1.20:8765.")


class Display(models.Model):
    """An AIFace display app, which is a websocket server that Callboard dials."""

    url = models.CharField(
        "address",
        max_length=300,
        unique=True,
        validators=[validate_address],
        help_text="Such as ws://192.168.1.20:8765",
    )
    avatar = models.ForeignKey(Avatar, models.CASCADE, related_name="displays", default=DEFAULT)
    enabled = models.BooleanField(default=True)

    class Meta:
        db_table = "avatar_displays"
        ordering = ["url"]

    def __str__(self) -> str:
        return self.url
