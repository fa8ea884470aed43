"""Stored characters. Any caller may talk to one; changing one takes a permission."""

from django.contrib.auth.models import AnonymousUser, User
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404

from avatar import service as faces
from avatar.models import Avatar
from social.models import DEFAULT, Character
from social.wire import CharacterChange, NewCharacter

__all__ = ["create", "everyone", "find", "update"]


def everyone() -> QuerySet[Character]:
    find(DEFAULT)
    return Character.objects.all()


def find(character_id: str) -> Character:
    return _one(Character.objects.all(), character_id)


def create(body: NewCharacter, *, by: User | AnonymousUser) -> Character:
    """Its face is the avatar of the same id, which is made if there is none."""
    _require("add", by)
    with transaction.atomic():
        face = Avatar.objects.filter(id=body.id).first() or faces.create(body.id, body.name)
        fields = body.model_dump(mode="json", exclude={"id"})
        character, created = Character.objects.get_or_create(
            id=body.id, defaults={**fields, "avatar": face}
        )
        if not created:
            raise faces.Taken(f"There is already a character {body.id}; choose another id.")
    return character


def update(character_id: str, body: CharacterChange, *, by: User | AnonymousUser) -> Character:
    _require("change", by)
    fields = body.model_dump(mode="json", exclude_unset=True, exclude_none=True)
    with transaction.atomic():
        character = _one(Character.objects.select_for_update(), character_id)
        fields["identity"] = character.traits.model_dump() | fields.get("identity", {})
        for name, value in fields.items():
            setattr(character, name, value)
        character.save(update_fields=fields)
    return character


def _require(verb: str, by: User | AnonymousUser) -> None:
    if not by.has_perm(f"social.{verb}_character"):
        raise PermissionDenied(f'Ask an admin for the permission "Can {verb} character".')


def _one(characters: QuerySet[Character], character_id: str) -> Character:
    character_id = character_id.lower()
    if character := characters.filter(id=character_id).first():
        return character
    if character_id == DEFAULT:  # the gate needs it, so it outlives its deletion
        defaults = {"name": "Assistant", "avatar": faces.find(faces.DEFAULT)}
        return characters.get_or_create(id=DEFAULT, defaults=defaults)[0]
    raise Http404(f"There is no character {character_id[:64]}; POST /v1/characters creates one.")
