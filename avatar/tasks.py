from celery import shared_task

from avatar import displays
from avatar.ticking import Ticker

_ticker = Ticker()


@shared_task(ignore_result=True)
def tick() -> None:
    _ticker.tick()


@shared_task(ignore_result=True)
def adopt_displays() -> None:
    displays.adopt()
