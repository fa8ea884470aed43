"""The Celery app. Tasks use `shared_task` and name a queue: `plans`, `runs`, `work` or `tick`."""

from celery import Celery

app = Celery("callboard")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.autodiscover_tasks()
# The current app is per thread; every other thread falls back on the default.
app.set_default()
