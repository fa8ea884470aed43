import re
from collections import Counter

from django.core.management import call_command
from jsonschema import Draft202012Validator
from pydantic import BaseModel

APPS = {"avatar", "orchestration", "planner", "sessions_app", "social"}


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


def shapes(base=BaseModel):
    return {shape for child in base.__subclasses__() for shape in (child, *shapes(child))}


def test_no_two_shapes_in_the_schema_share_a_name(api):
    """The generator would describe both by whichever it met first."""
    names = api.get("/v1/schema").json()["components"]["schemas"]
    ours = Counter(
        shape.__name__
        for shape in shapes()
        if shape.__module__.partition(".")[0] in APPS and shape.__name__ in names
    )
    assert len(ours) > 100
    assert [name for name, count in ours.items() if count > 1] == []
