import re
from dataclasses import replace
from types import SimpleNamespace
from uuid import uuid4

import pytest
from django.template import Context, Template

from planner.scene.actors import Actor
from planner.scene.changes import Change
from planner.scene.level import Level
from planner.scene.picture import staging
from planner.scene.vectors import Vec
from sessions_app.pages.map.sketch import sketch
from tests.level import LEVEL_JSON, sample_level

CRATE = sample_level().find("Crate_01")[0]


def shown(tag, *changes, editor="sandbox"):
    overview = SimpleNamespace(
        changes=changes, session=SimpleNamespace(pk=uuid4(), editor_id=editor)
    )
    return Template(f"{{% load previews %}}{{% {tag} it %}}").render(Context({"it": overview}))


def edited(**values):
    return Change(CRATE, replace(CRATE, **values))


def test_the_table_gives_each_value_before_and_after():
    table = shown("change_table", edited(location=Vec(200, 100, 50)))
    assert table.index("<td>(200, 100, 0)") < table.index("<td>(200, 100, 50)")
    assert "Rotation" not in table


def test_a_value_that_the_editor_never_sent_is_called_unknown():
    change = Change(Actor("Rock"), Actor("Rock", folder="Props"))
    assert "unknown" in shown("change_table", change, editor=None)


def test_an_actor_known_only_by_name_is_listed_but_not_drawn():
    doomed = Change(Actor("Rock"), None)
    assert "Rock" in shown("change_table", doomed, editor=None)
    assert not shown("plan_sketch", doomed, editor=None).strip()


def test_thousands_of_changes_are_summed_up_and_cannot_hide_a_deletion():
    moved = [edited(location=Vec(x, 0, 0), folder="Cover") for x in range(1200)]
    changes = [*moved, *[edited(folder="Cover")] * 30, Change(replace(CRATE, label="Idol"), None)]
    table = shown("change_table", *changes)
    assert "1 deleted, 1,200 moved, 30 changed" in table
    assert "Folder on 1,230, location on 1,200<" in table
    assert "1 to 25 of 1,231" in table
    assert table.count("<tbody") == 25
    assert "Idol" in table
    drawing = shown("plan_sketch", *changes)
    assert "200 of 1,231" in drawing
    kept = staging.sampled(changes, 200)
    assert [change.actor.label for change in kept if not change.after] == ["Idol"]
    assert len(drawing) < 25_000


def test_the_sketch_of_a_long_row_reaches_its_far_end():
    row = [Change(None, replace(CRATE, location=Vec(0, 100 * y, 0))) for y in range(5000)]
    whole, ends = (sketch(each, Level(), alone=True).picture for each in (row, row[::4999]))
    assert (whole.ruler, whole.ruler_width) == (ends.ruler, ends.ruler_width)


def test_the_pages_hold_every_changed_actor_once(api, client):
    labels = [f"Rock_{number}" for number in range(45)]
    actors = [LEVEL_JSON["actors"][0] | {"name": label, "label": label} for label in labels]
    api.put("/v1/editors/sandbox/level", {"actors": actors})
    task = {"prompt": "move the rocks up 50", "editorId": "sandbox", "mode": "chat"}
    session = api.post("/v1/session/start", task).json()["decision"]["sessionId"]

    def listed(page):
        return re.findall(r"Rock_\d+", client.get(f"/sessions/{session}/changes?page={page}").text)

    assert sorted(listed(1) + listed(2)) == sorted(labels)
    assert (listed("x"), listed(99)) == (listed(1), listed(2))
    assert client.get(f"/sessions/{uuid4()}/changes").status_code == 404


@pytest.mark.parametrize(
    ("location", "view"),
    [(Vec(200, 100, 300), "the side"), (Vec(500, 100, 0), "above"), (Vec(1e300, 0, 0), "above")],
)
def test_a_move_is_sketched_from_where_it_can_be_seen(location, view):
    assert f"Sketch from {view}: 1 moved" in shown("plan_sketch", edited(location=location))


@pytest.mark.parametrize("tag", ["change_table", "plan_sketch"])
def test_markup_in_a_label_stays_text(tag):
    assert "&lt;img src=x&gt;" in shown(tag, Change(replace(CRATE, label="<img src=x>"), None))
