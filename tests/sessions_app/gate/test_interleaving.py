"""Requests, decisions, repeats, undos and outside edits, in any order. `studio` does the checks."""

from functools import partial
from random import Random

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, note, settings
from hypothesis.stateful import RuleBasedStateMachine, initialize, rule, run_state_machine_as_test
from hypothesis.strategies import integers

from tests.sessions_app.gate import model
from tests.sessions_app.gate.engine import COMMANDS
from tests.sessions_app.gate.people import import_level
from tests.sessions_app.gate.studio import MATERIALS, Studio

DICE = integers(0, 2**32).map(Random)
EDITORS = {"sandbox": None, "older editor": COMMANDS, "editor": [*COMMANDS, "scene.setActors"]}


class Interleaving(RuleBasedStateMachine):
    def __init__(self, client, commands):
        super().__init__()
        self.client, self.commands = client, commands
        self.atomic = transaction.atomic()
        self.atomic.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        self.atomic.__exit__(None, None, None)

    @initialize(dice=DICE)
    def open_the_level(self, dice):
        self.dice, self.studio = dice, Studio(self.client, self.commands)

    @rule(turn=integers(0, 99))
    def take_a_turn(self, turn):
        """One rule with weights: Hypothesis would spend a short run on a few kinds of turn."""
        weights = {
            self.ask: 8,
            self.approve: 5,
            self.finish: 5,
            self.undo: 6,
            self.edit_by_hand: 3,
            self.repeat: 2,
            self.read: 1,
            self.reject: 1,
            self.replace_the_level: 1,
            self.work: 3 if self.commands else 0,
        }
        turns = [each for each, weight in weights.items() for _ in range(weight)]
        turns[(turn + self.dice.randrange(len(turns))) % len(turns)]()

    def waiting(self):
        """An open request, if there is one."""
        request = self.dice.choice(self.studio.open() or [None])
        note(request and f"  on {[clause.words for clause in request.clauses]} {request.id}")
        return request

    def ask(self):
        studio, dice = self.studio, self.dice
        clauses, chat = studio.clauses(dice), dice.choice(studio.chats)
        words = " then ".join(clause.words for clause in clauses)
        mode = dice.choice(["chat", "chat", "agent"])
        decision = self.client.start(words, (), mode, editorId=studio.editor, chatId=chat)
        note(f"Ask {words!r} in {mode} mode: {decision['sessionId']}")
        unasked = mode == "agent" and not isinstance(clauses[0], model.Delete)
        studio.begin(decision, chat, clauses, unasked)

    def approve(self):
        """What was last read, however long ago. The reply is lost."""
        note("Approve")
        if not (request := self.waiting()):
            return
        if len(request.seen["steps"]) > len(request.clauses):  # a clause is checked whole
            self.studio.press_approve(request)
            return
        revision = self.dice.choice([{}, {"revision": request.seen["revision"]}])
        body = self.client.approval(request.session, request.seen["nextActionIndex"], **revision)
        note(f"  with {body}")
        self.studio.calls.append(partial(self.studio.send_approval, request, body))
        for _ in range(self.dice.choice([1, 2])):
            self.studio.send_approval(request, body)

    def finish(self):
        note("Finish")
        if request := self.waiting():
            self.studio.see_through(request)

    def read(self):
        note("Read")
        if request := self.waiting():
            self.studio.read(request)

    def reject(self):
        note("Reject")
        if request := self.waiting():
            self.studio.read(request)
            if not request.ended:
                request.rejected = True
                self.client.approve(request.session, request.seen["nextActionIndex"], False)
                self.studio.check(request)
                assert request.status == "failed"

    def repeat(self):
        if self.studio.calls:
            call = self.dice.choice(self.studio.calls[-4:])
            note(f"Repeat {call.args[-1]}")
            call()

    def work(self):
        self.studio.work()

    def undo(self):
        studio, dice = self.studio, self.dice
        ended = [request for request in studio.requests.values() if request.ended and request.wrote]
        if not ended:
            return
        request, mode = dice.choice(ended[-4:]), dice.choice(["chat", "agent"])
        way = dice.choice(["route", "button", "tool"])
        if studio.latest[request.chat] is request and not request.undoes:
            way = dice.choice([way, "typed"])
        note(f"Undo {request.id} by {way} in {mode} mode")
        undo, under_way = model.Undo(request.wrote), not all(u.ended for u in request.undos)
        decision = studio.ask_for_undo(way, request, mode)
        studio.latest[request.chat] = None
        if decision is None:
            deleted = any(new is None for _, new in request.wrote.values())
            cannot = request.undone or not undo.possible(studio.level)
            assert cannot or under_way or (deleted and studio.engine), "A sound undo was refused."
            studio.check()
        elif decision["sessionId"] in studio.requests:
            studio.check(studio.requests[decision["sessionId"]])
        else:
            note(f"  as {decision['sessionId']}")
            assert not request.undone
            unasked = way == "button" or (way != "tool" and mode == "agent")
            begun = studio.begin(decision, request.chat, [undo], unasked, undoes=request)
            if dice.random() < 0.5:
                studio.see_through(begun)

    def edit_by_hand(self):
        studio, dice = self.studio, self.dice
        names = {studio.level[key]["name"] for key in studio.cast()}
        if not names:
            return
        actor = dice.choice([actor for actor in studio.actors() if actor["name"] in names])
        material = dice.choice(MATERIALS)
        paths = [f"/Game/Harbour/Materials/{material}.{material}"]
        edits = [
            {"location": [*actor["location"][:2], dice.choice([0, 50, 300])]},
            {"location": [dice.randrange(900), *actor["location"][1:]]},
            {"scale": [dice.choice([1, 2, 5])] * 3},
            {"tags": dice.choice([[], ["Wet"], ["Mine"]])},
            {"label": next(studio.labels)},
            {"components": [actor["components"][0] | {"materials": paths}]},
            *([{"guid": studio.engine.guid()}] if studio.engine else []),
            None,
        ]
        edit = dice.choice(edits)
        note(f"By hand, {actor['label']}: {edit or 'deleted'}")
        edited, removed = ([actor | edit], []) if edit else ([], [actor["name"]])
        if studio.engine:
            studio.engine.edit(edited, removed)
        else:
            others = [each for each in studio.actors() if each != actor]
            import_level(self.client.api, others + edited)
        self.take_in()

    def replace_the_level(self):
        studio = self.studio
        actors = self.dice.choice(studio.files)
        note(f"Load file {studio.files.index(actors)}")
        studio.files.append(studio.actors())
        if studio.engine:
            studio.engine.load(actors)
        elif actors is studio.files[0]:
            self.client.ok("/v1/editors/sandbox/reset")
        else:
            import_level(self.client.api, actors)
        self.take_in()
        assert model.same(studio.level, model.level_of(actors))

    def take_in(self):
        self.studio.level = model.level_of(self.studio.actors())
        self.studio.look_out()


@pytest.mark.parametrize(
    ("editor", "runs"),
    [
        ("sandbox", 2),
        *(pytest.param(editor, 30, marks=pytest.mark.proof) for editor in EDITORS),
    ],
)
def test_a_session_leaves_what_was_asked_and_approved_and_an_undo_only_its_own(desk, editor, runs):
    run_state_machine_as_test(
        lambda: Interleaving(desk, EDITORS[editor]),
        settings=settings(
            max_examples=runs,
            stateful_step_count=50,
            phases=[Phase.generate],  # the notes tell the story, and shrinking takes minutes
            suppress_health_check=list(HealthCheck),
        ),
    )
