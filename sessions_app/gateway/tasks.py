"""An approved call is a row. If its task is lost, beat's next `forward` finds it."""

from contextlib import suppress

from celery import shared_task
from django.conf import settings
from kombu.exceptions import OperationalError

from sessions_app.gate.machine import State
from sessions_app.gate.models import GATEWAY_ROUTE, Session
from sessions_app.gate.wire import Decision
from sessions_app.gateway import forwarding, upstream
from sessions_app.gateway.models import MIRROR


@shared_task(ignore_result=True)
def forward() -> None:
    if not (settings.AGENT_UNREAL_MCP_URL and forwarding.ready().exists()):
        return
    with suppress(upstream.Busy):
        if watched := forwarding.forward_next():
            forwarding.watch(watched)


def on_session_changed(session: Session, decision: Decision, **_: object) -> None:
    is_ours = session.plan.route == GATEWAY_ROUTE or session.editor_id == MIRROR
    if is_ours and decision.next_action_approved and decision.next_action_state is State.PENDING:
        with suppress(OperationalError):
            forward.apply_async(queue="runs", retry=False)
