"""Reads an HTTP error: what it means, and whether another try could help."""

import contextlib
import math
import re
import time
from dataclasses import dataclass
from email.utils import parsedate_to_datetime

from pydantic import BaseModel, Field, ValidationError

from planner.providers.quirks import Provider
from planner.providers.redaction import quote
from planner.providers.transport import Reply

_OUT_OF_CREDIT = frozenset(
    {
        "insufficient_quota",
        "credit_balance_exhausted",
        "organization_spend_limit_exceeded",
        "project_spend_limit_exceeded",
        "organization_usage_limit_exceeded",
    }
)
_UNSUPPORTED = re.compile(r"unsupported|not support|unknown name|unrecognized", re.IGNORECASE)
_TOO_LONG = re.compile(r"context[ _](length|size|window)", re.IGNORECASE)


class _Detail(BaseModel):
    reason: str | None = None
    retry_delay: str = Field("", alias="retryDelay")


class _Error(BaseModel):
    message: str | None = None
    type: str | None = None
    code: str | int | None = None
    param: str | None = None
    details: list[_Detail] | None = None


class _Envelope(BaseModel):
    error: _Error | str  # plain text from LM Studio


@dataclass(frozen=True)
class Failure:
    provider: Provider
    reply: Reply
    error: _Error

    @classmethod
    def find(cls, provider: Provider, reply: Reply) -> "Failure | None":
        """LM Studio and some gateways send an error with status 200."""
        try:
            error = _Envelope.model_validate_json(reply.body).error
        except ValidationError:
            return None if 200 <= reply.status < 300 else cls(provider, reply, _Error())
        return cls(provider, reply, _Error(message=error) if isinstance(error, str) else error)

    def unsupported_parameter(self) -> str | None:
        said = f"{self.error.code} {self.error.message}"
        if self.reply.status not in (400, 422) or not _UNSUPPORTED.search(said):
            return None
        named = self.error.param or said
        return next((p for p in self.provider.format.optional_parameters if p in named), None)

    def may_pass(self) -> bool:
        if self._is_out_of_credit():
            return False
        if advice := self.reply.headers.get("x-should-retry"):
            return advice == "true"
        return self.reply.status in self.provider.retry_statuses

    def wait(self) -> float | None:
        """The seconds that the provider asks for, if it says."""
        after = self.reply.headers.get("retry-after", "")
        given = [(self.reply.headers.get("retry-after-ms", ""), 1000), (after, 1)]
        given += [(detail.retry_delay.removesuffix("s"), 1) for detail in self.error.details or ()]
        for text, per_second in given:
            with contextlib.suppress(ValueError):
                if 0 <= float(text) < math.inf:
                    return float(text) / per_second
        with contextlib.suppress(ValueError, OverflowError, OSError):
            return max(0.0, parsedate_to_datetime(after).timestamp() - time.time())
        return None

    def explain(self, key: str | None) -> str:
        provider, status = self.provider, self.reply.status
        reasons = {detail.reason for detail in self.error.details or ()}
        if status == 401 or "API_KEY_INVALID" in reasons:
            problem = "rejected the API key" if key else "wants an API key"
            return (
                f"{provider.title} {problem}; save one, or set {provider.setting_name('API_KEY')}."
            )
        if self._is_out_of_credit():
            return f"{provider.title} says that the account's quota is used up; check its billing."
        if status == 429:
            wait = self.wait()
            when = f"in {math.ceil(wait)} s" if wait else "later"
            return f"{provider.title}'s rate limit was reached; try again {when}."
        said = quote(self.error.message or "", key)
        return (
            f"{provider.title} answered HTTP {status}{f': {said}' if said else ''}.{self._cure()}"
        )

    def _is_out_of_credit(self) -> bool:
        return self.reply.status == 402 or bool({self.error.type, self.error.code} & _OUT_OF_CREDIT)

    def _cure(self) -> str:
        name = self.provider.setting_name
        if _TOO_LONG.search(f"{self.error.code} {self.error.message}"):
            return f" Give the model a longer context, or lower {name('MAX_TOKENS')}."
        if self.reply.status == 403:
            return f" Check what the saved key or {name('API_KEY')} is allowed to use."
        if self.reply.status < 400 or self.reply.status in (404, 405):
            return f" Check the model's name and {name('BASE_URL')}."
        return ""
