"""Does a crow still owe something that it promised? The heartbeat and `crows audit` both ask through here."""

from collections.abc import Sequence

from crows.models.classifier import Classify, YesNo

ChatMessage = tuple[str, str]
"""A message: its author and its text."""

NUDGE_AT = 0.4
"""The probability at which to nudge. It is low: a needless nudge costs one silent call, a missed promise a stall."""


def still_owes(crow: str) -> YesNo:
    return YesNo(
        f"At the end of this chat, does {crow} still owe something that {crow} said they would do? It is owed until "
        'all of it is posted: a progress report, an apology or a bare "done" is not delivery. Nothing is owed for an '
        "offer that nobody took up, a condition that has not come about, or a task that was called off, put on hold, "
        "openly given up or taken over by someone else."
    )


def transcript(messages: Sequence[ChatMessage]) -> str:
    return "\n".join(f"{author}: {ends(text, 1500)}" for author, text in messages)


def ends(text: str, length: int) -> str:
    """Shorten a long message to its start and its end, which is where a promise stands."""
    return text if len(text) <= length else f"{text[: length // 2]} … {text[-length // 2 :]}"


async def check_promise(
    classify: Classify, crow: str, new: Sequence[ChatMessage], earlier: Sequence[ChatMessage], owed: bool
) -> float:
    """The probability that a crow owes something. `owed` is how it stood after `earlier`, which was judged before."""
    return (await classify(transcript([*earlier, *new]), {"owes": still_owes(crow)}))["owes"]["yes"]
