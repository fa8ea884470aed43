from django.http import HttpRequest, HttpResponseBase
from whitenoise.middleware import WhiteNoiseMiddleware


class StaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise, spared from looking for a file on every API request."""

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        is_static = request.path.startswith(self.static_prefix)
        respond = super().__call__ if is_static else self.get_response
        response: HttpResponseBase = respond(request)
        return response
