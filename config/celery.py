"""The Celery app. Tasks use `shared_task` and name a queue: `plans`, `runs`, `work` or `tick`."""

from celery import Celery
from django.conf import settings

app = Celery(
    "callboard", task_cls=settings.TASK_CLASS, amqp="config.runtime.tasks.queues:QueuePerThread"
)
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# The current app is per thread; every other thread falls back on the default.
app.set_default()
