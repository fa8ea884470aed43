import json
import re
import shlex
import shutil
from pathlib import Path

import pytest

from config.cli import main
from config.plugin_install import CannotInstall, install

CHECKOUT = Path(__file__).parents[2]
CODE = "Content/Python/callboard_editor"


@pytest.fixture
def game(tmp_path):
    game = tmp_path / "My Gäme" / "Game.uproject"
    game.parent.mkdir()
    game.write_text('{"FileVersion": 3, "EngineAssociation": "5.6"}', encoding="utf-8")
    return game


@pytest.fixture
def plugin(game):
    return game.parent / "Plugins" / "Callboard"


@pytest.fixture
def callboard(monkeypatch):
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")  # main() changes it

    def run(*arguments):
        with pytest.raises(SystemExit) as ended:
            main(arguments)
        return ended.value.code

    return run


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(folder): path.read_bytes() for path in files}


def test_the_manuals_commands_install_a_plugin_with_nothing_to_compile(callboard, game, plugin):
    manual = (CHECKOUT / "docs/unreal.md").read_text("utf-8")
    project_before = game.read_bytes()
    for line in re.findall(r"^callboard (install-plugin .*)", manual, re.M):
        words = [word.replace("PATH", str(game.parent)) for word in shlex.split(line)]
        assert callboard(*words) == 0
    assert contents(plugin) == contents(CHECKOUT / "unreal_plugin/Callboard")
    descriptor = json.loads((plugin / "Callboard.uplugin").read_bytes())
    assert "Modules" not in descriptor
    assert "PythonScriptPlugin" in [need["Name"] for need in descriptor["Plugins"]]
    # On for a game's target too, it would take a compiler to package the project.
    assert all(need["TargetAllowList"] == ["Editor"] for need in descriptor["Plugins"])
    assert game.read_bytes() == project_before
    settings = json.loads((game.parent / "Saved/Callboard/settings.json").read_bytes())
    assert settings == {"url": "http://callboard.example:4317"}


@pytest.mark.parametrize("typed", ["{folder}", '"{file}"', " {file} ", '{folder}"', "."])
def test_the_path_may_be_typed_as_people_type_it(game, plugin, typed, monkeypatch):
    monkeypatch.chdir(game.parent)
    install(typed.format(file=game, folder=game.parent))
    assert (plugin / "Content/Python/init_unreal.py").is_file()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_project_that_cannot_run_the_plugin_is_told_why(game, encoding):
    off = [{"Name": "PythonScriptPlugin", "Enabled": False}]
    game.write_text(json.dumps({"EngineAssociation": "4.27", "Plugins": off}), encoding=encoding)
    said = "\n".join(install(str(game)))
    assert "uses Unreal 4.27" in said
    assert "turns PythonScriptPlugin off" in said


def test_an_upgrade_drops_old_code_and_keeps_assets_and_the_token(game, plugin):
    install(str(game), "localhost:1")
    settings = game.parent / "Saved/Callboard/settings.json"
    settings.write_text('{"url": "http://old", "token": "abc"}', encoding="utf-16")
    (plugin / CODE / "retired.py").touch(0o444)
    (plugin / "Content/M_Mine.uasset").write_bytes(b"art")
    install(str(game), " HTTP://Studio:4317/?editor=x ")
    assert not (plugin / CODE / "retired.py").exists()
    assert (plugin / "Content/M_Mine.uasset").read_bytes() == b"art"
    assert json.loads(settings.read_bytes()) == {"url": "http://studio:4317", "token": "abc"}
    assert {path.name for path in game.parent.iterdir()} == {game.name, "Plugins", "Saved"}


def test_a_failed_upgrade_leaves_the_old_copy(game, monkeypatch):
    install(str(game))
    before = contents(game.parent)

    def fill_the_disk(source, target, **_):
        target.mkdir()
        raise OSError("No space left on device")

    monkeypatch.setattr(shutil, "copytree", fill_the_disk)
    with pytest.raises(CannotInstall, match="No space left"):
        install(str(game))
    assert contents(game.parent) == before


def test_another_plugin_of_the_same_name_is_left_alone(callboard, game, plugin):
    plugin.mkdir(parents=True)
    (plugin / "Callboard.uplugin").write_bytes(b"theirs")
    assert "something other than this plugin" in callboard("install-plugin", str(game))
    assert contents(plugin) == {Path("Callboard.uplugin"): b"theirs"}


@pytest.mark.parametrize(
    ("path", "url", "reason"),
    [
        ("Missing.uproject", None, "does not exist"),
        ("", None, "Give the path"),
        ("..", None, "not a .uproject file or a folder with one"),
        (".", None, r"several projects \(Game.uproject, Other.uproject\)"),
        ("Game.uproject", "ftp://studio", "must look like"),
        ("Game.uproject", "studio:port", "must look like"),
        ("Game.uproject", "http://ada:secret@studio", "must look like"),
        ("Game.uproject", "", "must look like"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(game, monkeypatch, path, url, reason):
    monkeypatch.chdir(game.parent)
    game.with_name("Other.uproject").touch()
    with pytest.raises(CannotInstall, match=reason):
        install(path, url)
    assert len(list(game.parent.iterdir())) == 2
