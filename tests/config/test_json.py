import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from planner.wire.json import BadJson, parse_json

pytestmark = pytest.mark.usefixtures("probe_routes")


@pytest.mark.parametrize("bom", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
def test_every_unicode_encoding_reads_the_same(api, bom, encoding):
    body = f'{bom}{{\r\n\t"name": "Fels ü 岩 🪨"\r\n}}\r\n'.encode(encoding)
    assert api.post("/v1/echo", body).json()["body"] == {"name": "Fels ü 岩 🪨"}


@pytest.mark.parametrize("body", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_a_blank_body_is_an_empty_object(api, body):
    assert api.post("/v1/echo", body).json()["body"] == {}


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"a": ', "line 1, column 7"),
        (b'{"a": [1, {"b": NaN}]}', "NaN, Infinity or a number that is too large at a[1].b"),
        (b'{"a": [{"b": 1, "b": 2}]}', "the key 'b' twice"),
        pytest.param(b'{"a": [%s0]}' % (b"0," * 1_000_000), "1,000,001 items at a", id="long"),
        (b"[-Infinity]", "Infinity"),
        (b"[1e999]", "too large"),
        (b"[9223372036854775808]", "64 bits"),
        pytest.param(b"9" * 100_000, "64 bits", id="endless number"),
        (rb'{"a": "\ud83e"}', "lone surrogate"),
        (rb'{"\ud83e": NaN}', "lone surrogate"),
        (b'"\xed\xa0\xbe"', "not valid UTF-8"),
        (b'"caf\xe9"', "not valid UTF-8"),
        (rb'{"a": "x\u0000"}', "NUL"),
        (rb'{"\u0000": 1}', "NUL"),
        (b"[" * 33 + b"]" * 33, "AGENT_MAX_JSON_DEPTH"),
        pytest.param(b"[" * 100_000, "AGENT_MAX_JSON_DEPTH", id="endless nesting"),
    ],
)
def test_bad_json_is_refused_with_its_cause(api, body, cause):
    response = api.post("/v1/echo", body)
    assert response.status_code == 400
    assert cause in response.json()["error"]


def test_nesting_is_allowed_up_to_the_setting(api, settings):
    settings.AGENT_MAX_JSON_DEPTH = 2
    assert api.post("/v1/echo", [["[[["]]).status_code == 200
    assert api.post("/v1/echo", [[[]]]).status_code == 400


def test_an_empty_file_is_an_error():
    with pytest.raises(BadJson, match="is empty"):
        parse_json(b"\n")


@given(st.binary() | st.text('[]{}":,\\u0d8e19-NaN ').map(str.encode))
def test_whatever_is_accepted_can_be_written_back(raw):
    try:
        value = parse_json(raw)
    except BadJson as error:
        value = str(error)
    assert parse_json(json.dumps(value, allow_nan=False, ensure_ascii=False).encode()) == value


def test_too_many_objects_are_refused_before_they_are_parsed():
    with pytest.raises(BadJson, match="more than 3,000,000 lists and objects"):
        parse_json(b"[" + b"{}," * 3_000_000 + b"not even JSON")
