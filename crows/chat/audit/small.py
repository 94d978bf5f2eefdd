"""The promise check on a small model, which cannot follow a conversation but can say what one message is."""

from collections.abc import Sequence

from crows.chat.audit.promises import NUDGE_AT, ChatMessage, ends
from crows.models.classifier import Choice, Classify

_KIND = Choice(
    "Say what kind of chat message this is.",
    {
        "will": "the writer is going to do something, takes it on, or is still at it",
        "result": "it holds the actual answer or work, and nothing more is announced",
        "cannot": "the writer gives up, declines, hands over, or must wait for someone",
        "maybe": "an offer, or something that they would do only if needed",
        "talk": "anything else",
    },
    examples=(
        ("I'll put together a reading list.", "will"),
        ("It comes to 212 km.", "result"),
        ("Thanks, that's great.", "talk"),
        ("Mine. Back soon.", "will"),
        ("Happy to add pictures if you ever want them.", "maybe"),
        ("Wren, could you take this over from me?", "cannot"),
        ("Halfway through, bear with me.", "will"),
        ("I'll admit, that surprised me.", "talk"),
        ("Title: Night Trains. The summary is next.", "will"),
        ("I have no access, so I have to give this up.", "cannot"),
        ("Here it is: Dear Jo, Friday suits us.", "result"),
        ("Let me pull up the timetable.", "will"),
        ("Should the shop close, I'll tell you.", "maybe"),
        ("The file is ready: maps/route.md", "result"),
        ("Which room is it for? I need that before I can start.", "cannot"),
        ("The map is my job, I'm keeping it.", "will"),
        ("Let me see: 4 times 6 is 24.", "result"),
        ("Sorry, busy morning.", "talk"),
    ),
)
_CALL = Choice(
    "Somebody is working on a task. Say what this message from another person does to it.",
    {
        "cancel": "it calls the task off, puts it on hold, or says that someone else has done it or will do it instead",
        "other": "anything else: thanks, a question, a go-ahead, news or chat",
    },
    examples=(
        ("Thanks, that's great.", "other"),
        ("Don't bother, we are dropping that page.", "cancel"),
        ("How is it coming along?", "other"),
        ("Hold off until Monday, please.", "cancel"),
        ("My part is finished: the hall seats eighty.", "other"),
        ("Give it here, I'll take that one off you.", "cancel"),
        ("Yes, go ahead.", "other"),
        ("Found it myself in the end.", "cancel"),
        ("I'll start on the posters meanwhile.", "other"),
    ),
)


async def follow_promise(
    classify: Classify, crow: str, new: Sequence[ChatMessage], earlier: Sequence[ChatMessage], owed: bool
) -> float:
    owing = float(owed)
    for author, text in new:
        if text.strip() and author == crow:
            odds = (await classify(ends(text, 500), {"kind": _KIND}))["kind"]
            # Squared, or the doubt that it has about every message would add up over a conversation.
            kind = {name: odd**2 / sum(each**2 for each in odds.values()) for name, odd in odds.items()}
            owing = kind["will"] + owing * (1 - kind["will"] - kind["result"] - kind["cannot"])
        elif text.strip() and owing >= NUDGE_AT:
            owing *= (await classify(ends(text, 500), {"call": _CALL}))["call"]["other"]
    return min(max(owing, 0), 1)
