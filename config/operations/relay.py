"""`callboard relay`: listens where the stock plugin calls, and forwards with a token.

It is a Django site of one view and no database, so that the server's own guards keep web pages
from spending the token.
"""

import os
import sys
from collections.abc import Mapping
from typing import NoReturn

import httpx
from channels.routing import ProtocolTypeRouter
from channels.security.websocket import WebsocketDenier
from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, re_path

from config.api.refusals import is_api, refusal
from config.env import is_loopback, read_environment
from config.operations import CannotProceed

_HOST = "127.0.0.1"
_THREADS = 64
_TIMEOUT = httpx.Timeout(300, connect=5)  # the server has deadlines of its own
# Never Authorization, Cookie or X-Forwarded-*: the relay alone says who is calling.
_ASKED = ("accept", "content-type", "user-agent", "idempotency-key", "if-none-match", "mcp-")
_UNANSWERED = ("connection", "keep-alive", "transfer-encoding", "set-cookie", "server", "date")

urlpatterns: list[URLPattern] = []  # `run` adds the one route


class _Upstream:
    def __init__(self, url: httpx.URL, token: str) -> None:
        self.url = url
        self._token = token
        # Not a Client, which would keep cookies and hand the token to a proxy.
        self._transport = httpx.HTTPTransport(limits=httpx.Limits(keepalive_expiry=2))

    def send(self, request: HttpRequest) -> HttpResponse:
        """One try: whether a call may be repeated is for the caller to say."""
        target = self.url.raw_path.rstrip(b"/") + request.get_full_path().encode()
        headers = httpx.Headers(_forwarded(request.headers), encoding="latin-1")
        headers["Authorization"] = f"Bearer {self._token}"
        answer = self._transport.handle_request(
            httpx.Request(
                request.method or "GET",
                self.url.copy_with(raw_path=target),
                headers=headers,
                content=request.body,
                extensions={"timeout": _TIMEOUT.as_dict()},
            )
        )
        try:
            body = b"".join(answer.iter_raw())
        finally:
            answer.close()
        kept = {name: value for name, value in answer.headers.items() if name not in _UNANSWERED}
        return HttpResponse(body, status=answer.status_code, headers=kept)


def _forwarded(headers: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in headers.items() if name.lower().startswith(_ASKED)}


def _forward(request: HttpRequest, upstream: _Upstream) -> HttpResponse:
    if not is_api(request.path) or ".." in request.path.split("/"):
        return refusal(request, 404, f"This relay serves only the API; open {upstream.url}.")
    try:
        response = upstream.send(request)
    except httpx.InvalidURL:
        return refusal(request, 400, "The address is too long, or is not valid.")
    except httpx.TransportError as error:
        problem = _explain(upstream.url, error)
        _warn(problem)
        return refusal(request, 502, problem)
    if response.status_code == 401:
        _warn(f"{upstream.url} refuses the token; ask an admin for a new one.")
    if response.status_code in (301, 302, 307, 308):
        _warn(f"{upstream.url} redirects; give the relay the final address, with https if need be.")
    return response


def _explain(url: httpx.URL, error: httpx.TransportError) -> str:
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return f"The relay cannot reach {url} ({error}). Check that Callboard is running there."
    return f"The relay got no answer from {url}. The request may have been carried out."


def _warn(text: str) -> None:
    print(f"callboard: {text}", file=sys.stderr, flush=True)


def parse_address(text: str, own_port: int) -> httpx.URL:
    try:
        url = httpx.URL(text.strip())
        usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 80) < 65536
    except (httpx.InvalidURL, UnicodeError):
        usable = False
    if not usable or url.userinfo or url.query or url.fragment:
        raise CannotProceed("the URL must be the server's address, such as https://callboard.lan")
    if url.host in (_HOST, "localhost") and url.port == own_port:
        raise CannotProceed(
            f"the relay would call itself on port {own_port}; choose another --port"
        )
    return url.copy_with(path=url.path.rstrip("/").removesuffix("/v1"))


def parse_token(text: str | None) -> str:
    token = (text or "").strip().removeprefix("Bearer ").strip()
    if not token:
        raise CannotProceed(
            "the relay needs a token: set CALLBOARD_TOKEN or give --token. "
            "An admin makes one with `callboard manage create_token USER`."
        )
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise CannotProceed("the token holds a character that no token has; copy it again")
    return token


def run(address: str, token: str | None) -> NoReturn:
    env = read_environment()
    port = env.AGENT_PORT
    url = parse_address(address, port)
    urlpatterns.append(re_path("", _forward, {"upstream": _Upstream(url, parse_token(token))}))
    largest_body = max(env.AGENT_MAX_BODY_BYTES, env.AGENT_MAX_LEVEL_BYTES)
    settings.configure(
        **dict(env) | {"AGENT_PUBLIC_URL": None},  # not even the server's pages may call
        ALLOWED_HOSTS=[_HOST, "localhost"],
        CALLER_IS_OWNER=True,
        STUDIO_MODE=False,
        DATA_UPLOAD_MAX_MEMORY_SIZE=largest_body,
        MIDDLEWARE=["config.guards.GuardMiddleware"],
        ROOT_URLCONF=__name__,
        USE_I18N=False,
    )
    from config.runtime.server.http import HttpServer
    from config.runtime.server.view_pool import ViewPool

    def announce() -> None:
        if url.scheme == "http" and not is_loopback(url.host):
            _warn("over http the token crosses the network unencrypted; prefer https")
        print(f"Relaying http://{_HOST}:{port} to {url}\nPress Ctrl-C to stop.", flush=True)

    views = ViewPool(get_wsgi_application(), _THREADS)
    application = ProtocolTypeRouter({"http": views, "websocket": WebsocketDenier.as_asgi()})
    try:
        HttpServer(application, _HOST, port, ready=announce).run()
    except OSError as error:
        raise CannotProceed(
            f"cannot listen on port {port} ({error.strerror}); stop the Callboard or relay "
            "that runs here, or choose another --port"
        ) from None
    os._exit(0)  # a normal exit would wait for every long poll
