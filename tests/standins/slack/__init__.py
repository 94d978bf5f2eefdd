"""Slack on loopback: a Web API and a Socket Mode websocket that the real SDK reaches."""

from tests.standins.slack.server import Slack

__all__ = ["Slack"]
