"""Pending work is a row. These tasks are hints, and `sweep` finds whatever a hint missed."""

from uuid import UUID

from celery import shared_task

from sessions_app import live, moods
from sessions_app.delivery import presence, sandbox, work
from sessions_app.gate.machine import State, Status
from sessions_app.gate.models import Session
from sessions_app.gate.wire import Decision
from sessions_app.levels.models import SANDBOX


@shared_task(ignore_result=True)
def run_sandbox(session_id: str) -> None:
    sandbox.run(UUID(session_id))


@shared_task(ignore_result=True)
def sweep() -> None:
    sandbox.run_ready()
    work.expire_claims()
    presence.expire()


@shared_task(ignore_result=True)
def follow_work() -> None:
    moods.catch_up()


def on_session_changed(session: Session, decision: Decision, **_: object) -> None:
    live.publish("sessions")
    ready = decision.status is Status.READY and decision.next_action_state is State.PENDING
    if ready and session.editor_id == SANDBOX:
        run_sandbox.delay(str(session.id))
    elif ready and session.editor_id:
        presence.wake()
