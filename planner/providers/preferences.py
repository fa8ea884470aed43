"""The models that the plugin's picker offers, in order."""

from collections.abc import Iterable

from django.contrib.contenttypes.models import ContentType
from django.db import transaction

from planner.models import PreferredModel
from planner.providers.names import NO_MODEL, RULES_ONLY, ProviderName
from planner.providers.shapes import Preference


def listed() -> list[Preference]:
    saved = [
        Preference.model_construct(provider=ProviderName(row.provider), model=row.model)
        for row in PreferredModel.objects.filter(provider__in=list(ProviderName))
    ]
    return saved or [Preference(provider=ProviderName.LOCAL, model=RULES_ONLY)]


@transaction.atomic
def replace(preferences: Iterable[Preference]) -> int:
    """The plugin sends the pseudo-model back; saved, it would shadow the real ones after it."""
    real = dict.fromkeys(p for p in preferences if p.model not in (RULES_ONLY, NO_MODEL))
    # Two replacements must take turns, and an empty list has no row of its own to lock.
    kinds = ContentType.objects.select_for_update(no_key=True)
    kinds.get(app_label="planner", model="preferredmodel")
    PreferredModel.objects.all().delete()
    PreferredModel.objects.bulk_create(
        PreferredModel(provider=preference.provider, model=preference.model, position=position)
        for position, preference in enumerate(real)
    )
    return len(real)
