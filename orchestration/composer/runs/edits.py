"""A step that edits the level opens a session, and ends as that session does."""

import pydantic
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404

from orchestration.composer.models import Run, RunStep
from orchestration.composer.runs import changes
from orchestration.composer.runs.calls import Made
from orchestration.composer.wire import Actions
from planner.wire.errors import explain
from planner.wire.shapes import Wire
from sessions_app.gate import proposals
from sessions_app.gate.machine import Status
from sessions_app.gate.models import Session, StoredPlan


class _Edit(Wire):
    actions: Actions


def propose(run: Run, step: RunStep, made: Made) -> None:
    """In the step's own transaction, so that a restart cannot open a second session."""
    try:
        answer = proposals.propose(
            _Edit.model_validate({"actions": made.actions}).actions,
            by=run.owner,
            client=made.client,
            title=f"{step.tool.name}, for {run.title}",
            editor_id=run.editor_id,
        )
    except pydantic.ValidationError as error:
        _refuse(run, step, explain(error))
    except ValidationError as error:
        _refuse(run, step, " ".join(error.messages))
    except (Http404, PermissionDenied) as error:
        _refuse(run, step, str(error))
    else:
        step.session_id, step.status = answer.decision.session_id, RunStep.Status.WAITING
        step.save()
        changes.move(run, Run.Status.RUNNING, f"{step} has proposed an edit.")


def wait(run: Run, step: RunStep) -> None:
    """Nothing can go on until an edit has ended."""
    asks = Session.objects.filter(run_steps=step, status=Status.WAITING).exists()
    message = f"The edit of {step} is waiting for {'approval' if asks else 'the editor'}."
    if (run.status, run.message) != (Run.Status.WAITING, message):
        changes.move(run, Run.Status.WAITING, message)


def settle(run: Run, step: RunStep) -> bool:
    """Follow the step's session. False while that is still open."""
    session = Session.objects.select_related("plan").get(run_steps=step)
    if session.status == Status.COMPLETED:
        changes.succeed(run, step)
    elif session.status != Status.FAILED:
        return False
    elif session.actions.filter(rejected=True).exists():
        # Another tool's edit would be the same question, put again to someone who said no.
        _give_up(run, step, "Its edit was rejected.")
    elif session.plan.outcome != StoredPlan.Outcome.NOT_APPLIED:
        _give_up(run, step, "Its edit was only partly applied; look at the level.")
    else:
        said = session.actions.exclude(message="").values_list("message", flat=True).last()
        _refuse(run, step, session.denial or said or "the session failed.")
    return True


def _refuse(run: Run, step: RunStep, why: str) -> None:
    step.errors.append(f"Its edit could not be made: {why}")
    changes.plan_around(run, step)


def _give_up(run: Run, step: RunStep, why: str) -> None:
    step.errors.append(why)
    step.status = RunStep.Status.FAILED
    step.save()
    changes.stop(run, Run.Status.FAILED, f"The run stopped at {step}. {why}")
