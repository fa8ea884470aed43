from typing import Literal

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from planner.providers import ProviderName, choose
from planner.wire.shapes import Wire
from social import language


class Health(Wire):
    provider: ProviderName
    model: str
    adapter: Literal["live", "stub"]
    provider_configured: bool
    language: Literal["embeddings", "rules"]
    """How characters read tone and repeats."""


@extend_schema(responses=Health)
@api_view(["GET"])
def health(request: Request) -> Response:
    """Whether the server is up, and its default provider. No provider is called."""
    choice = choose(None, None)
    return Response(
        Health(
            provider=choice.provider,
            model=choice.label,
            adapter=choice.adapter,
            provider_configured=choice.configured,
            language=language.method(),
        )
    )
