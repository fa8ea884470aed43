"""The models that the plugin's picker offers, in order."""

from collections.abc import Callable, Iterable

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import transaction

from planner.models import PreferredModel
from planner.providers.names import NO_MODEL, RULES_ONLY, ProviderName
from planner.providers.shapes import Preference


def saved() -> list[Preference]:
    return [
        Preference.model_construct(provider=ProviderName(row.provider), model=row.model)
        for row in PreferredModel.objects.filter(provider__in=list(ProviderName))
    ]


def listed() -> list[Preference]:
    return saved() or [Preference(provider=ProviderName.LOCAL, model=RULES_ONLY)]


def replace(preferences: Iterable[Preference]) -> int:
    return change(lambda _: preferences)


@transaction.atomic
def change(edit: Callable[[list[Preference]], Iterable[Preference]]) -> int:
    """Save what `edit` makes of the list. It is read under the lock, so no change is lost."""
    _take_turn()
    default = PreferredModel.objects.filter(of_default_provider=True).first()
    # The plugin sends the pseudo-model back; saved, it would shadow the real ones after it.
    real = dict.fromkeys(p for p in edit(saved()) if p.model not in (RULES_ONLY, NO_MODEL))
    PreferredModel.objects.all().delete()
    PreferredModel.objects.bulk_create(
        PreferredModel(
            provider=preference.provider,
            model=preference.model,
            position=position,
            of_default_provider=default is not None and preference.provider == default.provider,
        )
        for position, preference in enumerate(real)
    )
    return len(real)


@transaction.atomic
def make_default(provider: ProviderName) -> None:
    """It stays the default for as long as it has a preferred model."""
    _take_turn()
    own = PreferredModel.objects.filter(provider=provider)
    if provider != settings.AGENT_PROVIDER and not own.exists():
        raise ValidationError(f"Add a preferred model for {provider} first.")
    PreferredModel.objects.update(of_default_provider=False)
    own.update(of_default_provider=True)


def _take_turn() -> None:
    """An empty list has no row of its own to lock."""
    kinds = ContentType.objects.select_for_update(no_key=True)
    kinds.get(app_label="planner", model="preferredmodel")
