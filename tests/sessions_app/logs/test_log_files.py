import json
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta, timezone
from itertools import islice

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sessions_app.logs import DailyFiles


@pytest.fixture
def files(tmp_path):
    return DailyFiles(tmp_path / "new" / "logs")


def numbers(files):
    return [entry["n"] for entry in files.newest_first("task")]


def test_files_follow_the_local_date_and_reading_crosses_midnight(files, time_machine, settings):
    settings.LOCAL_ZONE = timezone(timedelta(hours=9))
    time_machine.move_to("2030-01-31T14:59:59+00:00", tick=False)
    files.append("task", {"n": 1})
    time_machine.shift(2)
    assert numbers(files) == [1]
    files.append("task", {"n": 2})
    files.append("session", {"n": 3})
    assert numbers(files) == [2, 1]
    assert (files.folder / "20300201-task-log.jsonl").read_bytes() == b'{"n":2}\n'


def test_a_folder_that_does_not_exist_yet_is_an_empty_log(files):
    assert numbers(files) == []


def test_a_bom_crlf_broken_lines_and_a_torn_end_lose_no_whole_entry(files):
    files.append("task", {})
    [path] = files.folder.iterdir()
    broken = [b"", b"[1]", b"\xff\x00", b'{"n":NaN}', b'{"n":"\\ud83d"}', b"[" * 9999]
    path.write_bytes(b"\r\n".join([b'\xef\xbb\xbf{"n":1}', *broken, b'{"n":2}', b'{"n":']))
    assert numbers(files) == [2, 1]
    files.append("task", {"n": 3})
    assert numbers(files) == [3, 2, 1]


@given(st.lists(st.integers(0, 3) | st.integers(65_520, 65_540) | st.just(200_000), max_size=5))
def test_lines_of_any_length_come_back_whole(tmp_path_factory, lengths):
    files = DailyFiles(tmp_path_factory.mktemp("logs"))
    texts = [("abcdefg" * length)[:length] for length in lengths]
    for text in texts:
        files.append("task", {"n": text})
    assert numbers(files) == texts[::-1]


def test_concurrent_writers_never_interleave(files):
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda n: files.append("task", {"n": n, "pad": "x" * 20_000}), range(200)))
    lines = [line for path in files.folder.iterdir() for line in path.read_bytes().splitlines()]
    assert sorted(json.loads(line)["n"] for line in lines) == list(range(200))


def test_the_latest_entries_are_read_without_the_rest_of_the_file(tmp_path):
    (tmp_path / "20300101-task-log.jsonl").write_bytes(b'{"n":"%s"}\n' % (b"x" * 999) * 10_000)
    tracemalloc.start()
    latest = list(islice(DailyFiles(tmp_path).newest_first("task"), 50))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert len(latest) == 50
    assert peak < 1_000_000
