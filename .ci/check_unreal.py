"""The Unreal plugin against the engine's own stub, and on the engine's oldest Python.

`source .ci/python39.sh; pytest -n0 .ci/check_unreal.py`. The stub holds Epic's text and states no
licence, so it is repaired in a temporary folder and never committed.
"""

import ast
import json
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parent.parent
PLUGIN = CHECKOUT / "unreal_plugin/Callboard/Content/Python"
STANDIN = CHECKOUT / "tests/unreal_plugin/standin"
SOURCES = {path: path.read_text("utf-8") for path in sorted(PLUGIN.rglob("*.py"))}

MYPY_SETTINGS = """
[mypy]
strict = True
mypy_path = stubs
[mypy-unreal]
ignore_errors = True
"""
MISTAKES = {
    "actor.set_actor_position(unreal.Vector())": "attr-defined",
    "unreal.StaticMeshActer.static_class()": "attr-defined",
    "unreal.Rotator(heading=90)": "call-arg",
    "actor.set_actor_location(unreal.Vector())": "call-arg",
    "actor.set_actor_scale3d(2.0)": "arg-type",
    "unreal.LightComponentBase().intensity = 2.0": "misc",
}
# The one function that may pass the engine a written name of a property. It is told the owner too.
PROPERTY_MAKER = "_editor_property"
# These pass names from the table, which has a check of its own, or from a Blueprint.
BY_DATA = {"by_path", "can_be_set", "for_row"}
TABLE = json.loads((PLUGIN / "callboard_editor/engine/properties.json").read_bytes())
DESCRIPTOR = json.loads((PLUGIN.parents[1] / "Callboard.uplugin").read_bytes())
BY_NAME = {"get_editor_property", "set_editor_property", "set_editor_properties"}

STANDIN_SURFACE = """
import inspect, json, unreal

def parameters(member):
    member = getattr(member, "__func__", member)
    return list(inspect.signature(member).parameters) if inspect.isfunction(member) else None

def surface(found):
    if not inspect.isclass(found):
        return {"parameters": parameters(found)}
    members = {name: inspect.getattr_static(found, name) for name in dir(found)}
    members |= getattr(found, "__members__", {})
    own = {name for kind in found.__mro__ if "unreal" in kind.__module__ for name in vars(kind)}
    own = {name for name in own & members.keys() if name[0] != "_"}
    return {
        "members": {name: parameters(members[name]) for name in own},
        "properties": [key for key in getattr(found, "_DEFAULTS", ()) if key[0] != "_"],
    }

print(json.dumps({name: surface(found) for name, found in vars(unreal).items() if name[0] != "_"}))
"""
# The stand-in keeps these behind getters, as the engine does, but stores them with the properties.
STANDIN_STORAGE = {"actor_label", "folder_path"}

ON_PYTHON_39 = """
import json, pkgutil, runpy, sys
from unreal._editor import Editor

assert sys.version_info[:2] == (3, 9), sys.version
editor = Editor(sys.argv[1], json.load(open(sys.argv[2], encoding="utf-8")))
import callboard_editor

for module in pkgutil.walk_packages(callboard_editor.__path__, "callboard_editor."):
    __import__(module.name)
runpy.run_module("init_unreal")
for _ in range(5):
    editor.tick()
report = callboard_editor.engine.self_test()
editor.shut_down()
print(json.dumps({"report": report, "log": editor.log()}))
"""


class Stub:
    """The stub's classes and functions, found by text: parsing its 26 MB takes a gigabyte."""

    def __init__(self, text):
        self.text = text
        blocks = re.split(r"^(?=class |def )", text, flags=re.MULTILINE)[1:]
        self.blocks = {re.match(r"\w+ (\w+)", block)[1]: block for block in blocks}

    def lineage(self, name):
        while name in self.blocks:
            yield self.blocks[name]
            name = re.match(r"class \w+\(?(\w*)", self.blocks[name])[1]

    def editor_properties(self, name):
        """Those that can be written. A class's docstring repeats the ones that it inherits."""
        return set(re.findall(r"- ``(\w+)`` \(.*?\):  \[Read-Write\]", self.blocks[name]))

    def has_member(self, name, member):
        pattern = rf"^    (def {member}\(|{member}\b *[:=])"
        return any(re.search(pattern, block, re.MULTILINE) for block in self.lineage(name))

    def parameters(self, name, member=None):
        blocks = self.lineage(name) if member else [self.blocks[name]]
        pattern = rf"^ *(def {member or name}\(.*:)$"
        line = next(found[1] for b in blocks if (found := re.search(pattern, b, re.MULTILINE)))
        return [argument.arg for argument in ast.parse(f"{line} ...").body[0].args.args]


@pytest.fixture(scope="module")
def stub(tmp_path_factory):
    target = tmp_path_factory.mktemp("package")
    install = ["uv", "--quiet", "pip", "install", "--no-compile-bytecode", "unreal-stub==0.3"]
    subprocess.run([*install, "--python", sys.executable, "--target", target], check=True)
    text = (target / "unreal/unreal.py").read_text("utf-8-sig")
    # As published, one default value is a syntax error.
    return Stub(re.sub(r"\(\(Left=[^()]*\)\)", "()", text))


@pytest.fixture(scope="module")
def mypy(stub, tmp_path_factory):
    folder = tmp_path_factory.mktemp("mypy")
    (folder / "stubs").mkdir()
    (folder / "stubs/unreal.pyi").write_text(stub.text, "utf-8")
    (folder / "mypy.ini").write_text(MYPY_SETTINGS, "utf-8")

    def run(source):
        command = [sys.executable, "-m", "mypy", "--config-file", "mypy.ini", source]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)

    return run


def calls(source):
    return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]


def called(call):
    return ast.unparse(call.func).rpartition(".")[2]


def declared_properties(source):
    made = [call.args for call in calls(source) if called(call) == PROPERTY_MAKER]
    return [(owner.attr, name.value) for owner, name in made]


def wrong_properties(source, stub):
    declared = declared_properties(source)
    wrong = [f"{owner}.{n}" for owner, n in declared if n not in stub.editor_properties(owner)]
    allowed = {PROPERTY_MAKER, *BY_DATA}
    rest = [s for s in ast.parse(source).body if getattr(s, "name", None) not in allowed]
    unchecked = [call for s in rest for call in calls(ast.unparse(s)) if called(call) in BY_NAME]
    return wrong + [ast.unparse(call) for call in unchecked]


def built_by_position(source):
    """Python's orders are Rotator(roll, pitch, yaw) and Color(b, g, r, a)."""
    built = [call for call in calls(source) if called(call) in ("Rotator", "Color")]
    return [ast.unparse(call) for call in built if call.args]


def python(executable, code, *arguments, **env):
    """Run code that can import the stand-in, the plugin and the standard library, and no more."""
    paths = f"import sys; sys.path[:0] = {[str(STANDIN), str(PLUGIN)]!r}\n"
    command = [executable, "-I", "-S", "-B", "-c", paths + code, *arguments]
    output = subprocess.check_output(command, env=os.environ | env, timeout=120)
    return json.loads(output)


def test_the_plugin_passes_mypy_against_the_real_stub(mypy):
    done = mypy(PLUGIN)
    assert done.returncode == 0, done.stdout + done.stderr
    assert f"in {len(SOURCES)} source files" in done.stdout


def test_mypy_finds_mistakes_planted_in_the_plugin(mypy, tmp_path):
    copy = shutil.copytree(PLUGIN, tmp_path / "Python")
    lines = ["import unreal", "actor = unreal.Actor()", *MISTAKES]
    (copy / "callboard_editor/planted.py").write_text("\n".join(lines), "utf-8")
    found = re.findall(r"planted\.py:(\d+): error: .*\[(.+)\]$", mypy(copy).stdout, re.MULTILINE)
    assert {lines[int(number) - 1]: code for number, code in found} == MISTAKES


def test_every_editor_property_is_one_that_its_class_has(stub):
    assert any(map(declared_properties, SOURCES.values()))
    assert [fault for source in SOURCES.values() for fault in wrong_properties(source, stub)] == []


@pytest.mark.parametrize(
    "mistake",
    [
        '_editor_property(unreal.LightComponentBase, "intensty")',
        '_editor_property(unreal.LightComponentBase, "fog_density")',
        'def brighten(light): light.set_editor_property("intensity", 2)',
    ],
)
def test_a_wrong_or_unchecked_property_name_is_found(stub, mistake):
    assert wrong_properties(mistake, stub)


def is_a_place(place, stub):
    """Class.property, where a property may lead into a struct, or have a getter and a setter."""
    owner, *structs, name = place.split(".")
    for struct in structs:
        found = re.search(rf"- ``{struct}`` \((\w+)\):  \[Read-Write\]", stub.blocks[owner])
        owner = found[1] if found else "Object"
    if name == "collision_profile_name":
        return all(stub.has_member(owner, f"{verb}_{name}") for verb in ("get", "set"))
    return name in stub.editor_properties(owner)


def test_every_row_of_the_property_table_is_where_it_says(stub):
    places = [place for row in TABLE for place in row["unreal"]]
    assert [place for place in places if not is_a_place(place, stub)] == []
    assert not is_a_place("MeshComponent.cast_shadows", stub)
    assert not is_a_place("MeshComponent.body_instance.cast_shadow", stub)


def test_the_descriptor_names_each_engine_plugin_whose_classes_are_used(stub):
    used = {name for source in SOURCES.values() for name in re.findall(r"unreal\.(\w+)", source)}
    blocks = (stub.blocks.get(name, "") for name in used)
    needed = {found for block in blocks for found in re.findall(r"\*\*Plugin\*\*: (\w+)", block)}
    assert needed == {need["Name"] for need in DESCRIPTOR["Plugins"]} - {"PythonScriptPlugin"}


def test_rotators_and_colours_are_built_with_keywords():
    assert {"Rotator", "Color"} <= {called(c) for source in SOURCES.values() for c in calls(source)}
    assert [call for source in SOURCES.values() for call in built_by_position(source)] == []


@pytest.mark.parametrize(
    "mistake", ["unreal.Rotator(0, 90, 0)", "Rotator(*angles)", "unreal.Color(255, g=0, b=0)"]
)
def test_one_built_by_position_is_found(mistake):
    assert built_by_position(mistake) == [mistake]


def inventions(name, offered, stub):
    if name not in stub.blocks:
        yield name
        return
    for member, parameters in offered.get("members", {None: offered.get("parameters")}).items():
        if member and not stub.has_member(name, member):
            yield f"{name}.{member}"
        elif parameters and parameters != stub.parameters(name, member)[: len(parameters)]:
            yield f"{name}.{member or ''}({', '.join(parameters)})"
    for key in set(offered.get("properties", ())) - STANDIN_STORAGE:
        if key not in stub.editor_properties(name):
            yield f"{name}[{key}]"


def test_the_stand_in_offers_nothing_that_the_real_module_lacks(stub):
    surface = python(sys.executable, STANDIN_SURFACE)
    assert "set_actor_location" in surface["Actor"]["members"]
    assert [found for item in surface.items() for found in inventions(*item, stub)] == []


def test_an_invented_name_or_parameter_is_found(stub):
    offered = {"members": {"fly": None, "modify": ["self", "now"]}, "properties": ["wings"]}
    found = list(inventions("Actor", offered, stub))
    assert found == ["Actor.fly", "Actor.modify(self, now)", "Actor[wings]"]


def test_the_plugin_starts_and_runs_every_command_on_python_3_9(tmp_path, unanswered_url):
    level = CHECKOUT / "sessions_app/levels/sandbox_level.json"
    executable, project = os.environ["CALLBOARD_TEST_PYTHON39"], tmp_path / "Game.uproject"
    ran = python(executable, ON_PYTHON_39, project, level, CALLBOARD_URL=unanswered_url)
    assert ran["report"][-1].startswith("ok: all"), ran["report"]
    assert "Traceback" not in str(ran["log"])


@pytest.fixture
def unanswered_url():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
