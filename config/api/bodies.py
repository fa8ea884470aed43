"""Request and response bodies: forgiving JSON in, the `ok` envelope out."""

from collections.abc import Iterable, Mapping
from typing import IO, Any

from django.conf import settings
from pydantic import BaseModel
from pydantic_core import to_json
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from planner.wire.json import BadJson, parse_json


class JsonParser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            return parse_json(
                stream.read(),
                max_depth=settings.AGENT_MAX_JSON_DEPTH,
                if_blank={},
                unique_keys=True,
            )
        except BadJson as error:
            raise ParseError(f"The body {error}.") from None


class EnvelopeRenderer(BaseRenderer):
    """Renders a pydantic model or a dict, with `ok` and without nulls."""

    media_type = "application/json"
    format = "json"
    charset = "utf-8"

    def render(
        self,
        data: BaseModel | Mapping[str, object] | None,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        if isinstance(data, BaseModel):
            fields = data.model_dump(mode="json", by_alias=True, exclude_none=True)
        else:
            fields = {key: value for key, value in (data or {}).items() if value is not None}
        return to_json({"ok": True, **fields}, by_alias=True, exclude_none=True)


class AlwaysJson(DefaultContentNegotiation):
    """Ignores `Accept`: each route has one form of answer."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        renderer = next(iter(renderers))
        return renderer, renderer.media_type
