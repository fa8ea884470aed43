from celery import shared_task

from orchestration.agents import dispatch, forwarding
from orchestration.agents.models import Task


@shared_task(ignore_result=True)
def sweep_tasks() -> None:
    dispatch.fail_abandoned(Task.objects.all())
    forwarding.fail_silent()
