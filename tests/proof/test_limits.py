"""With 1.5 GB of memory, the server refuses whatever is far past a limit, and goes on."""

import sys

import pytest

from tests.proof.limits import REFUSED, capped, send

pytestmark = [
    pytest.mark.proof,
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux caps another process's memory."),
]


def test_everything_far_past_a_limit_is_refused_within_the_cap(tmp_path):
    with capped(tmp_path, actors=200) as server:
        assert [case.name for case in REFUSED if send(server, case)[0]] == []
        assert "MemoryError" not in server.output
