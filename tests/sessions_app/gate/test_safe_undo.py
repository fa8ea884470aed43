"""However it is asked for, an undo takes back its own session's values and nobody else's."""

import pytest

from sessions_app.gate.models import Session
from tests.level import LEVEL_JSON, name_of
from tests.sessions_app.gate.engine import Engine
from tests.sessions_app.gate.people import Assistant, Page, import_level

WAYS = ["route", "button", "typed", "tool"]


def ask_for_undo(sandbox, way, session, chat):
    """Gives what the person is told."""
    if way == "route":
        return sandbox.undo(session).text
    if way == "button":
        return Page().post(f"/sessions/{session['sessionId']}/undo", {})
    if way == "tool":
        return str(Assistant().call("undo_session", sessionId=session["sessionId"]))
    typed = sandbox.task("undo that", (), mode="agent", editorId="sandbox", chatId=chat)
    return sandbox.post("/v1/session/start", typed).text


def approve_what_waits(sandbox):
    for waiting in Session.objects.filter(status="awaiting_approval"):
        sandbox.finish({"sessionId": str(waiting.pk)})


def undone(sandbox, session):
    reply = sandbox.undo(session)
    assert reply.status_code == 200, reply.text
    undo = sandbox.finish(reply.json()["decision"])
    assert undo["status"] == "completed", undo
    return undo


def card(session):
    """Its status, and whether it has an Undo button."""
    page = Page.of(session)
    (status,) = {"Applied", "Undone"} & set(page.badges[:2])
    return status, bool(page.button("undo", session))


@pytest.mark.parametrize("later", ["add a cube named Other", "duplicate Bench with offset x=200"])
def test_a_deleted_actor_comes_back_beside_a_newer_one(sandbox, later):
    sandbox.ask("add a cube named Precious")
    precious, deletion = sandbox.actor("Precious"), sandbox.finish(sandbox.ask("delete Precious"))
    sandbox.ask(later)
    others = sandbox.level()["actors"]
    undone(sandbox, deletion)
    assert sandbox.actor("Precious") == precious
    assert [actor for actor in sandbox.level()["actors"] if actor != precious] == others


def test_an_older_undo_never_edits_a_newer_actor(sandbox):
    older = [sandbox.ask("add a cube named Precious at 0, 0, 0"), sandbox.ask("raise Precious 50")]
    sandbox.finish(sandbox.ask("delete Precious"))
    sandbox.ask("add a cube named Precious at 0, 0, 50")
    before = sandbox.level()
    assert [sandbox.undo(session).status_code for session in older] == [409, 409]
    assert sandbox.level() == before


def test_an_undo_leaves_an_editors_new_actor_that_has_the_old_ones_name_and_values(desk):
    engine = Engine(desk)
    session = desk.ask("move Bench up 50")
    engine.work()
    engine.edit([engine.actors[name_of("Bench")] | {"guid": engine.guid()}])
    assert desk.undo(session).status_code == 409


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("make Statue marble", "make Statue gold"),
        ("move Statue up 50", "move Statue forward 5"),
        ("tag Statue Mine", "tag Statue Theirs"),
    ],
)
def test_an_undo_over_another_chats_edit_is_refused(sandbox, way, mine, theirs):
    chat = sandbox.new_chat()
    session = sandbox.ask(mine, chatId=chat)
    sandbox.ask(theirs, chatId=sandbox.new_chat())
    before = sandbox.level()
    told = ask_for_undo(sandbox, way, session, chat)
    approve_what_waits(sandbox)
    assert sandbox.level() == before
    assert "Statue" in told


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize("how", ["reset", "import"])
def test_an_undo_after_the_level_was_replaced_is_refused(api, sandbox, way, how):
    chat = sandbox.new_chat()
    session = sandbox.ask("move Bench up 100", chatId=chat)
    if how == "reset":
        sandbox.ok("/v1/editors/sandbox/reset")
    else:
        import_level(api, LEVEL_JSON["actors"])
    ask_for_undo(sandbox, way, session, chat)
    approve_what_waits(sandbox)
    assert sandbox.level() == LEVEL_JSON


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("make Statue marble", "make Statue gold"),
        ("move Bench up 100", "move Bench up 5"),
        ("add a cube named Box", "tag Box Theirs"),
    ],
)
def test_a_waiting_undo_fails_when_its_values_change(sandbox, mine, theirs):
    undo = sandbox.undo(sandbox.finish(sandbox.ask(mine, mode="chat"))).json()["decision"]
    sandbox.ask(theirs)
    before = sandbox.level()
    assert (sandbox.finish(undo)["status"], sandbox.level()) == ("failed", before)


def test_a_waiting_undo_goes_on_when_another_value_changes(sandbox):
    session = sandbox.finish(sandbox.ask("move Bench up 100", mode="chat"))
    undo = sandbox.undo(session).json()["decision"]
    sandbox.ask("tag Bench Seat")
    sandbox.finish(undo)
    bench = sandbox.actor("Bench")
    assert (bench["location"], bench["tags"]) == ([500, -400, 0], ["Seat"])


@pytest.mark.parametrize(
    ("edit", "later", "field", "kept"),
    [
        ('prefix {} with "Old_"', "rename Old_Crate_01 to Hero", "label", "Hero"),
        ("set the scale of {} to 2", "set the scale of Crate_01 to 5", "scale", [5, 5, 5]),
    ],
)
def test_an_undo_leaves_a_target_that_the_session_did_not_change(sandbox, edit, later, field, kept):
    sandbox.ask(edit.format("Crate_01"))
    session = sandbox.ask(edit.format("all the crates"))
    sandbox.ask(later)
    undone(sandbox, session)
    assert sandbox.level()["actors"] == [
        actor | {field: kept} if actor["label"] == "Crate_01" else actor
        for actor in LEVEL_JSON["actors"]
    ]


@pytest.mark.parametrize(
    ("mine", "theirs"),
    [
        ("set the scale of Statue to 2", "set the scale of Statue to 5"),
        ("give Statue M_Marble", "give Statue M_Gold"),
    ],
)
def test_an_undo_gives_back_what_each_step_found(sandbox, mine, theirs):
    session = sandbox.ask(f"move Statue up 50 then {mine}", mode="chat")
    sandbox.approve(session)
    sandbox.ask(theirs)
    found = sandbox.actor("Statue")
    sandbox.finish(session)
    assert sandbox.actor("Statue") != found
    undone(sandbox, session)
    assert sandbox.actor("Statue") == found | {"location": [0, -1200, 100]}


def test_an_undo_never_takes_back_an_edit_made_between_two_steps(sandbox):
    session = sandbox.ask("move Statue up 50 then tag it Seen", mode="chat")
    sandbox.approve(session)
    sandbox.ask("move Statue forward 5")
    sandbox.finish(session)
    assert sandbox.undo(session).status_code == 409


@pytest.mark.parametrize(
    "prompt", ["create 21 point lights", "duplicate all the crates 10 times with offset y=200"]
)
def test_whatever_was_allowed_can_be_undone(sandbox, prompt):
    session = sandbox.finish(sandbox.ask(prompt))
    assert len(sandbox.level()["actors"]) > len(LEVEL_JSON["actors"]) + 20
    undo = sandbox.undo(session).json()["decision"]
    assert (undo["status"], undo["nextAction"]["risk"]) == ("awaiting_approval", "high")
    sandbox.finish(undo)
    assert sandbox.level() == LEVEL_JSON


def test_an_undo_that_asks_for_the_limits_is_denied_whole(sandbox):
    session = sandbox.finish(sandbox.ask("create 21 point lights"))
    before = sandbox.level()
    body = {"sessionId": session["sessionId"], "overLimit": "cut"}
    undo = sandbox.ok("/v1/session/undo", body)["decision"]
    assert (undo["status"], sandbox.level()) == ("failed", before)
    assert "AGENT_POLICY_MAX_DELETE_BY_NAME_COUNT" in undo["message"]


@pytest.mark.parametrize("way", WAYS)
def test_a_card_says_undone_however_the_undo_was_asked_for(sandbox, way):
    chat = sandbox.new_chat()
    session = sandbox.ask("move Bench up 50", chatId=chat)
    assert card(session) == ("Applied", True)
    ask_for_undo(sandbox, way, session, chat)
    approve_what_waits(sandbox)
    assert (card(session), sandbox.level()) == (("Undone", False), LEVEL_JSON)


@pytest.mark.parametrize("prompt", ["move Bench up 50", "add a cube named Box"])
def test_a_card_follows_a_chain_of_undos(sandbox, prompt):
    session = sandbox.ask(prompt)
    undo = undone(sandbox, session)
    redo = undone(sandbox, undo)
    assert [card(each)[0] for each in (session, undo, redo)] == ["Applied", "Undone", "Applied"]
    undone(sandbox, redo)
    assert [card(each)[0] for each in (session, undo, redo)] == ["Undone", "Applied", "Undone"]


def test_a_session_that_was_brought_back_can_be_undone_again(sandbox):
    session = sandbox.ask("move Bench up 50")
    undone(sandbox, undone(sandbox, session))
    Page.of(session).press("undo", session)
    assert (card(session), sandbox.level()) == (("Undone", False), LEVEL_JSON)


def test_a_typed_undo_passes_over_edits_of_another_map(desk):
    chat = desk.new_chat()

    def say(prompt):
        return desk.start(prompt, (), mode="agent", editorId="desk", chatId=chat)

    engine = Engine(desk)
    first = say("move Bench up 50")
    engine.work()
    town = list(engine.actors.values())
    desk.register(commands=engine.commands, level={"mapName": "L_Other", "actors": town})
    say("move Statue up 70")
    engine.work()
    engine.load(town)
    undo = say("undo that")
    assert str(Session.objects.get(pk=undo["sessionId"]).undoes_id) == first["sessionId"]
