from celery import shared_task

from config.operations import pulse, retention


@shared_task(ignore_result=True)
def record_pulse(queue: str) -> None:
    pulse.record(queue)


@shared_task(ignore_result=True)
def apply_retention() -> None:
    retention.apply()
