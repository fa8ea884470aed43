"""Errors that are answered outside a DRF view, in the same envelope."""

from django.http import HttpRequest, JsonResponse

SERVER_FAULT = "Callboard failed to answer; the cause is in the server's console."


def is_api(path: str) -> bool:
    return path.startswith("/v1/") or path in ("/v1", "/health")


def envelope(error: str) -> dict[str, object]:
    return {"ok": False, "error": error}


def refusal(status: int, error: str) -> JsonResponse:
    response = JsonResponse(envelope(error), status=status)
    response["Content-Length"] = len(response.content)
    return response


def no_route(method: str | None, path: str) -> str:
    cure = "no route ends in a slash" if path.endswith("/") else "the routes are listed at /v1/docs"
    return f"There is no route {method} {path[:200]}; {cure}."


def bad_request(request: HttpRequest, exception: Exception) -> JsonResponse:
    return refusal(400, "The request is malformed or has too many fields.")


def forbidden(request: HttpRequest, exception: Exception) -> JsonResponse:
    return refusal(403, str(exception) or "You do not have permission to do this.")


def not_found(request: HttpRequest, exception: Exception) -> JsonResponse:
    return refusal(404, no_route(request.method, request.path))


def server_error(request: HttpRequest) -> JsonResponse:
    return refusal(500, SERVER_FAULT)
