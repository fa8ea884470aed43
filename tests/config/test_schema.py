import re

from django.core.management import call_command
from jsonschema import Draft202012Validator


def test_the_schema_is_valid_openapi_and_guesses_nothing(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", file=tmp_path / "schema.yaml")
    assert "/v1/task/plan" in (tmp_path / "schema.yaml").read_text("utf-8")


def test_real_answers_fit_the_schema_with_its_envelope(api):
    schema = api.get("/v1/schema").json()
    responses = schema["paths"]["/v1/chats"]["post"]["responses"]
    success, error = (
        Draft202012Validator(schema | responses[status]["content"]["application/json"]["schema"])
        for status in ("200", "default")
    )
    created = api.post("/v1/chats").json()
    success.validate(created)
    error.validate(api.post("/v1/chats", {"title": 1}).json())
    assert not success.is_valid({"chat": created["chat"]})


def test_the_docs_page_needs_nothing_but_this_server(api):
    assets = re.findall(r'(?:src|href)="((?!data:).*?)"', api.get("/v1/docs").text)
    assert len(assets) == 2
    for asset in assets:
        assert asset.startswith("/static/")
        assert api.get(asset).getvalue()
