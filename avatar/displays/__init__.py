"""Native AIFace displays. Each is a websocket server, which one of our processes dials."""

from avatar.displays.link import adopt
from avatar.displays.roster import DisplayStatus, status

__all__ = ["DisplayStatus", "adopt", "status"]
