"""Plays a scenario on real loopback ports, in real time, through the same fake server as the simulator."""

from graders.judge.live.port import LOOPBACK
from graders.judge.live.server import LiveServer, Outage

__all__ = ["LOOPBACK", "LiveServer", "Outage"]
