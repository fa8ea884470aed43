import os
import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def both_models():
    folder = os.environ.get("CALLBOARD_TEST_EMBEDDINGS")
    if not folder:
        pytest.skip("Set CALLBOARD_TEST_EMBEDDINGS to a folder that download_embeddings filled.")
    return Path(folder)


@pytest.fixture(scope="session")
def small_model(both_models, tmp_path_factory):
    """The folder as release 0.1.0 downloaded it."""
    folder = tmp_path_factory.mktemp("models") / "small"
    return shutil.copytree(both_models, folder, ignore=shutil.ignore_patterns("*mpnet*"))


@pytest.fixture
def embeddings(settings, small_model):
    """Turns the small model on, and is its folder."""
    settings.AGENT_EMBEDDINGS_DIR = small_model
    return small_model


@pytest.fixture
def large_model(settings, both_models):
    settings.AGENT_EMBEDDINGS_DIR = both_models


@pytest.fixture(params=["rules", "embeddings"])
def language_method(request):
    """Runs a test once with each way of reading messages."""
    if request.param == "embeddings":
        request.getfixturevalue("embeddings")
    return request.param
