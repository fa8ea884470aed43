"""A worker's connection to Redis."""

from typing import Any

from celery.worker.consumer import Consumer
from redis import RedisError

from config.runtime.studio.link import link


class PatientConsumer(Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Resume as soon as Redis answers. Celery would pause for up to half a minute."""
        while True:
            link().wait_until_up()
            try:
                with link().use():
                    return conn.ensure_connection(max_retries=0)
            except RedisError:
                continue
