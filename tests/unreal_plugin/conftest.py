import compileall
import shutil

import pytest

from tests.unreal_plugin.harness import Desk, EditorProcess
from tests.unreal_plugin.relay import Relay


@pytest.fixture(scope="session")
def new_project(site, tmp_path_factory):
    """Makes a copy of a project in which `callboard install-plugin` has been run."""
    original = tmp_path_factory.mktemp("installed") / "Harbour.uproject"
    original.write_text('{"FileVersion": 3, "EngineAssociation": "5.6"}', encoding="utf-8")
    installed = site.run("install-plugin", original)
    assert installed.returncode == 0, installed.stderr
    compileall.compile_dir(original.parent, quiet=1)  # once, and not in every editor

    def new_project():
        folder = tmp_path_factory.mktemp("project") / "Hårbour Game"
        return shutil.copytree(original.parent, folder) / original.name

    return new_project


@pytest.fixture
def relay(site):
    with Relay(site) as relay:
        yield relay


@pytest.fixture
def editor(new_project, relay):
    with EditorProcess(new_project(), relay.url) as editor:
        yield editor


@pytest.fixture
def desk(site, editor):
    return Desk.of(site, editor)
