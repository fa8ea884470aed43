"""No request that the OpenAPI schema suggests, valid or not, gets a 5xx."""

import re

import pytest

from tests.process import Callboard
from tests.proof.accounts import sign_up
from tests.proof.fuzzing import fence, fuzz
from tests.services import Studio

pytestmark = pytest.mark.proof


def covers_the_schema(report, http):
    operations = sum(map(len, http.get("/v1/schema").json()["paths"].values()))
    return int(re.search(r"Tested: (\d+)", report)[1]) == operations


def test_the_single_process_answers_everything_without_a_server_error(tmp_path):
    with fence() as settings, Callboard(tmp_path, settings) as server:
        assert covers_the_schema(fuzz(server.http, tmp_path), server.http)
        assert "Traceback" not in server.output


def test_a_studio_answers_everything_without_a_server_error(tmp_path, postgres, redis):
    with (
        fence() as settings,
        Studio(tmp_path, postgres.url, redis.url, webs=1, env=settings) as studio,
    ):
        http = studio.webs[0].http
        http.headers.update(sign_up(studio, "admin"))
        assert covers_the_schema(fuzz(http, tmp_path), http)
        assert not [member.role for member in studio.members if "Traceback" in member.output]
