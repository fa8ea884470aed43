"""Whether the upstream answers. The Settings page asks after it has loaded, since it may not."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path
from django.views.decorators.http import require_safe

from sessions_app.gateway import catalogue, upstream


@require_safe
def state(request: HttpRequest) -> HttpResponse:
    tone, label, text = "", "Off", "No server is behind the gate."
    if settings.AGENT_UNREAL_MCP_URL:
        try:
            tone, label, text = "ok", "Answers", catalogue.check()
        except upstream.Busy as error:
            tone, label, text = "warn", "Busy", str(error)
        except upstream.UpstreamError as error:
            tone, label, text = "danger", "No answer", str(error)
    context = {"tone": tone, "label": label, "text": text}
    return render(request, "settings/gateway_state.html", context)


urlpatterns = [path("settings/gateway", state, name="gateway-state")]
