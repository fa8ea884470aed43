import pytest

from tests.level import LEVEL_JSON

TURN = "turn Bench 90 clockwise"


def test_changes_keep_the_level_and_its_assets_current(desk):
    table = desk.actor("Table", "desk")["name"]
    assets = {"meshPaths": ["/Game/SM_New.SM_New"]}
    desk.change(actors=[desk.bench(label="Seat")], removed=[table], assets=assets)
    level = desk.level("desk")
    assert desk.actor("Seat", "desk")
    assert not desk.actor("Table", "desk")
    assert level["meshPaths"] == assets["meshPaths"]
    assert level["materialPaths"] == LEVEL_JSON["materialPaths"]


def test_changes_to_another_map_or_an_unknown_editor_are_refused(desk, api):
    assert desk.change(mapName="L_Other", removed=[desk.bench()["name"]]).status_code == 409
    assert api.patch("/v1/editors/nobody/level", {"mapName": "L_Other"}).status_code == 404
    assert desk.level("desk") == LEVEL_JSON


def test_changes_cannot_grow_a_level_past_the_limit(desk, settings):
    settings.AGENT_MAX_LEVEL_ACTORS = len(LEVEL_JSON["actors"])
    assert "AGENT_MAX_LEVEL_ACTORS" in desk.change(actors=[desk.bench(name="New")]).json()["error"]
    assert desk.level("desk") == LEVEL_JSON


@pytest.mark.parametrize(("own", "meant"), [((), "Bench"), (("Table",), "Table")])
def test_it_means_the_editors_selection_unless_the_request_has_one(desk, own, meant):
    desk.change(selection=[desk.bench()["name"], "Gone_1"])
    assert desk.info()["selection"][0] == desk.bench()["name"]
    desk.ask("move it up 50", own)
    assert [actor["label"] for actor in desk.claim()["expected"]] == [meant]


def test_the_engines_rounding_neither_stales_a_preview_nor_blocks_an_undo(desk):
    session = desk.ask("move Bench up 50", mode="chat")
    desk.change(actors=[desk.bench(location=[500.00003, -400, 0], rotation=[180, 180, 180])])
    assert desk.approve(session)["revision"] == 1
    done = desk.finish(desk.claim(), actors=[desk.bench(location=[500, -400, 49.99999])])
    assert done["differences"] == []
    desk.change(actors=[desk.bench(location=[500, -400, 50.00001])])
    assert desk.undo(session).status_code == 200


@pytest.mark.parametrize(
    ("rotation", "flagged"),
    [([0, -270, 0], False), ([180, -90, 180], False), ([0, 90.1, 0], True), ([0, 90, 1], True)],
)
def test_a_rotation_differs_only_if_it_points_elsewhere(desk, rotation, flagged):
    desk.ask(TURN)
    done = desk.finish(desk.claim(), actors=[desk.bench(rotation=rotation)])
    assert bool(done["differences"]) is flagged


def test_a_result_that_differs_is_flagged_everywhere(desk):
    chat = desk.new_chat()
    session = desk.ask("move Bench up 50", chatId=chat)
    done = desk.finish(desk.claim(), actors=[desk.bench()])
    values = {"expected": "(500, -400, 50)", "actual": "(500, -400, 0)"}
    assert done["differences"] == [{"actor": "Bench", "field": "location", **values}]
    pages = [f"/sessions/{session['sessionId']}", f"/?editor=desk&chat={chat}"]
    for text in (done["message"], desk.said(chat)[-1], *(desk.get(p).text for p in pages)):
        assert "differs from the preview" in text
        assert "(500, -400, 0), not (500, -400, 50)" in text


@pytest.mark.parametrize(("copies", "missing"), [(2, 0), (1, 1)])
def test_new_actors_are_known_by_where_they_are_whatever_their_names(desk, copies, missing):
    desk.ask("duplicate Bench 2 times, 100 apart on X")
    made = [
        desk.bench(name=f"UAID_{9 - n}", label=f"Bench_0{n}", location=[500 + 100 * n, -400, 0])
        for n in range(copies, 0, -1)
    ][::-1]
    assert len(desk.finish(desk.claim(), actors=made)["differences"]) == missing


def test_a_delete_that_left_its_actor_is_flagged(desk):
    desk.approve(desk.ask("delete Bench"))
    assert "Bench is present, not absent" in desk.finish(desk.claim(), actors=[])["message"]


@pytest.mark.parametrize("whole", [True, False])
@pytest.mark.parametrize(("yaw", "flagged"), [(0, True), (90, False)])
def test_an_ok_with_no_values_is_held_against_the_next_snapshot(desk, whole, yaw, flagged):
    session = desk.ask(TURN)
    assert desk.report(session)["differences"] == []
    desk.change(selection=[])
    bench = desk.bench(rotation=[0, yaw, 0], tags=["Edited"])
    desk.register(level=LEVEL_JSON | {"actors": [bench]}) if whole else desk.change(actors=[bench])
    desk.change(actors=[desk.bench(rotation=[0, 45, 0])])  # the artist's own, later
    found = [
        (row["field"], "yaw 0°" in row["actual"]) for row in desk.resume(session)["differences"]
    ]
    assert found == [("rotation", True)] * flagged


def test_a_session_is_not_blamed_for_a_later_ones_edit(desk):
    first = desk.report(desk.ask(TURN))
    second = desk.report(desk.ask(TURN))
    desk.change(actors=[desk.bench(rotation=[0, 180, 0])])
    assert desk.resume(first)["differences"] == desk.resume(second)["differences"] == []


def test_a_result_that_differs_is_not_undone_by_reversing_its_plan(desk):
    chat = desk.new_chat()
    session = desk.ask(TURN, chatId=chat)
    desk.finish(desk.claim(), actors=[desk.bench()])
    assert "Ctrl+Z" in desk.undo(session).json()["error"]
    assert "nextAction" not in desk.ask("undo that", chatId=chat)


@pytest.mark.parametrize(("yaw", "flagged"), [(0, True), (90, False), (45, False)])
def test_the_stock_plugins_next_selection_is_its_snapshot(sandbox, yaw, flagged):
    def bench(yaw):
        rotation = {"pitch": 0, "yaw": yaw, "roll": 0}
        return [{"name": "Bench", "location": {"x": 0, "y": 0, "z": 0}, "rotation": rotation}]

    chat = sandbox.new_chat()
    session = sandbox.report(sandbox.start("turn it 90 clockwise", bench(0), chatId=chat))
    sandbox.start("move it up 5", bench(yaw), chatId=chat)
    assert bool(sandbox.resume(session)["differences"]) is flagged
