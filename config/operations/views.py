from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request


@extend_schema(exclude=True)
@api_view(["GET"])
def metrics(request: Request) -> HttpResponse:
    """Counts and timings, for Prometheus."""
    from config.operations.metrics import render  # most installs are never scraped

    return HttpResponse(render(), content_type="text/plain; version=0.0.4; charset=utf-8")
