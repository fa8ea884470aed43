from django.http import HttpResponse
from django_htmx.http import trigger_client_event


def toast(response: HttpResponse, text: str, tone: str = "info") -> HttpResponse:
    """Show a passing message on the page that made this htmx request."""
    return trigger_client_event(response, "toast", {"text": text, "tone": tone})
