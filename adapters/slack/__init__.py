"""Slack, over Socket Mode. `adapter` wires the parts together.

In: `connection` and `routes` bring a payload to `inbound` or `presses`, `gestures` reads it, and `delivery` hands it to
the core. `backfill` does the same for what was missed.
Out: `outbound`, `uploads` and `whispers` send what `blocks` has drawn. Every call goes through `api`.
"""

from adapters.slack.adapter import SlackAdapter

__all__ = ["SlackAdapter"]
