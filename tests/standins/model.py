"""An OpenAI-compatible endpoint on loopback.

    python -m tests.standins.model --port 8099 --delay 0.2

It refuses what a strict provider refuses (chat_requests.py), and answers everything else plausibly, so that any list
reaches `done` (crow_answers.py). A test can script what a crow answers next (provider.py), and fails if it leaves
such an answer unused.

With `small = true`, an item that asks for a deed ("book the hall") ends `drafted`: crows decides that, not the model.
"""

import argparse
import asyncio
from contextlib import suppress

from tests.standins.chat_requests import Call, find_objection
from tests.standins.crow_answers import (
    FILLER,
    SILENCE,
    DefaultAnswers,
    ask,
    command,
    deliver,
    give_back,
    hand_off,
    say,
    send_mail,
    verdict,
)
from tests.standins.provider import (
    Always,
    Fault,
    Held,
    Move,
    NeverAsked,
    Provider,
    Raw,
    asked_if,
    text,
    together,
    use_tool,
)

__all__ = [
    "FILLER",
    "SILENCE",
    "Always",
    "Call",
    "Fault",
    "Held",
    "ModelServer",
    "Move",
    "NeverAsked",
    "Raw",
    "ask",
    "asked_if",
    "command",
    "deliver",
    "find_objection",
    "give_back",
    "hand_off",
    "say",
    "send_mail",
    "text",
    "together",
    "use_tool",
    "verdict",
]
_PADDING = "one two three four five six seven eight nine ten one"


class ModelServer(DefaultAnswers, Provider):
    """A provider that knows the forms of crows."""

    @property
    def padded(self):
        """The calls by which crows tests whether a prompt was cut. Any whose count is near a round number draws one."""
        return [call for call in self.calls if _PADDING in call.prompt]

    def _next_scripted(self, call):
        return text("OK") if _PADDING in call.prompt else super()._next_scripted(call)

    @property
    def audits(self):
        """The classifier's calls, less those that judge a reply before it is posted."""
        return [call for call in self.calls_by("") if "\nReply: " not in call.prompt]


async def serve(port, delay, key):
    server = await ModelServer(delay, key).start(port)
    print(f"OPENAI_BASE_URL={server.url}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="An OpenAI-compatible endpoint on loopback.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0, help="seconds before each answer")
    parser.add_argument("--key", help="refuse any other API key")
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(**vars(parser.parse_args())))
