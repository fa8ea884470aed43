import os
from pathlib import Path

import pytest


@pytest.fixture
def embeddings(settings):
    """Turns the real model on, and is its folder."""
    folder = os.environ.get("CALLBOARD_TEST_EMBEDDINGS")
    if not folder:
        pytest.skip("Set CALLBOARD_TEST_EMBEDDINGS to a folder that download_embeddings filled.")
    settings.AGENT_EMBEDDINGS_DIR = Path(folder)
    return Path(folder)


@pytest.fixture(params=["rules", "embeddings"])
def language_method(request):
    """Runs a test once with each way of reading messages."""
    if request.param == "embeddings":
        request.getfixturevalue("embeddings")
    return request.param
