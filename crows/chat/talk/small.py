"""How a small model converses. It picks badly among moves, so it is asked for the intent, and then only talks."""

import re
from dataclasses import replace
from typing import Any

from crows.agent.checks.numbers import find_numbers
from crows.agent.context import JobContext
from crows.agent.conversation import conversation_in
from crows.agent.deeds import opening_deed
from crows.agent.moves import pick_crow
from crows.agent.narrow.making import SHOWS
from crows.agent.narrow.request import Request
from crows.agent.narrow.steps import answer, gather
from crows.agent.narrow.sums import work_out
from crows.agent.small import first_sentences
from crows.agent.tools.links import find_addresses
from crows.agent.tools.mail import SendMail
from crows.agent.turn import Turn, TurnResult, model_for, run_turn
from crows.chat.grammar import find_cited
from crows.chat.talk.errands import read_change, words_for
from crows.chat.talk.proving import ASKS_FOR
from crows.chat.talk.small_list import understand
from crows.chat.talk.turn import TalkTurn, files_of
from crows.domain.flock import roster
from crows.domain.flock.harness import Harness
from crows.domain.nests.members import workers
from crows.domain.nests.talks import Talk
from crows.engine.runner import JobError
from crows.errors import CrowsError
from crows.events.moves import (
    ChangeFlock,
    Deliver,
    GiveBack,
    Relay,
    Remember,
    Say,
    ShowStatus,
    StartDebate,
    TakeList,
    TalkMove,
)
from crows.events.people import Attachment, Said
from crows.lists.handing import as_list, is_for_reader, read_if_sure
from crows.models.classifier import Choice, YesNo
from crows.models.forms import Form, field
from crows.murders.small import MAIL_ADDRESS
from crows.wording import shorten

_ASK_SOMEONE = re.compile(r"^\W*(?:please |(?:can|could) you )?(?:ask|tell) @?[\w-]+,? (?:to |that )?(?=\S)", re.I)
_INTENT = Choice(
    "Say what a person wants from a team of AI crows.",
    {
        "chat": "a greeting, a question or an opinion",
        "work": "one or more tasks to be done",
        "recall": "something from the channel's messages, or from work done before",
        "update": "they have done a task themselves, or correct what they said before",
        "alarm": "to be reminded of something",
        "status": "how the work is going",
        "debate": "crows arguing about something",
        "relay": "a message for another crow",
        "fact": "a standing fact or preference of the team, to keep in mind",
        "hatch": "a new crow",
        "change": "a lasting change in how a crow behaves",
    },
    examples=(
        ("Good morning! What can you do?", "chat"),
        ("I need a poster for the fair and a rota for the stalls", "work"),
        ("Have two of them fight it out over renting or buying", "debate"),
        ("From now on Quill should write shorter sentences", "change"),
        ("Is my list finished?", "status"),
        ("I have rung the bank now, tick that off", "update"),
        ("Remind me at noon to feed the cat", "alarm"),
        ("Shorten the notice you wrote last week", "recall"),
        ("the letter from this morning is too cold, warm it up", "recall"),
        ("Ask Rook what a leasehold is", "relay"),
        ("We need a crow who knows about gardening", "hatch"),
        ("We always give prices in euros", "fact"),
        ("Please draft a note to the caterer", "work"),
        ("Which is bigger, a rook or a raven?", "chat"),
    ),
)
_WITH_A_FILE = Choice(
    "A person has sent a file with this message. Say what they want.",
    {
        "list": "the file holds to-dos or action points, and they want those done",
        "work": "one job to be done with the file",
        "question": "an answer from the file",
    },
    examples=tuple(
        (f"File: {file}\nMessage: {words}", wanted)
        for file, words, wanted in (
            ("book the van / draft the rota / fix the gate", "for this week, crack on please", "list"),
            ("Shop,Cost / Aldi,12.40 / Boots,3.10", "Add up the costs in this sheet by month", "work"),
            ("This lease is made between", "When does this end?", "question"),
            ("Minutes, 4 May / Al will order seeds", "Please take care of the actions from our meeting", "list"),
            ("Hallo, wir kommen am Montag.", "Übersetze das bitte ins Englische", "work"),
            ("write the toast / plan the trip", "Can you do these?", "list"),
            ("call Jo / pay the rent", "Put these in order of urgency", "work"),
        )
    ),
)
_WANTS_ELSE = YesNo(
    "A person sends a to-do list with this message. Do they ask for anything but to have its tasks done?",
    examples=(
        ("for this week, crack on please", "no"),
        ("Put these in order of urgency", "yes"),
        ("Can you do these?", "no"),
        ("Übersetze das bitte ins Englische", "yes"),
        ("voilà ma liste, merci de t'en occuper", "no"),
        ("How many of these are about money?", "yes"),
    ),
)
_SOURCE = Choice(
    "Say what has to be read before a message can be answered.",
    {"other": "nothing", "channel": "what people said in the chat channel", "earlier": "work that you did before"},
    examples=(
        ("Write a toast for Mia", "other"),
        ("What did people decide this morning?", "channel"),
        ("Translate the notice you drafted last week", "earlier"),
        ("Is oak harder than ash?", "other"),
    ),
)
_EARLIER_WORK = """
    select 1 from items where nest = ?1 and state in ('done', 'drafted') union all
    select 1 from threads join lines on lines.thread = threads.id
    where nest = ?1 and threads.id != ?2 and kind in ('talk', 'delivery') limit 1"""


async def talk(ctx: JobContext, turn: Turn[TalkMove]) -> TurnResult[TalkMove]:
    words, first, brief = turn.values["errand"], turn.moves[0], ctx.db.brief(ctx.job, TalkTurn)
    if brief.said and not brief.talk and (errand := await _understand(ctx, turn, brief, brief.said, words)):
        return TurnResult(errand)
    if turn.values["line"] and brief.cue in ("asked", "relayed"):
        return await _answer_person(ctx, turn, brief)

    def read(given: dict[str, Any]) -> TalkMove:
        move = first.read(given)
        return (
            Say(text=first_sentences(move.text, 2))
            if isinstance(move, Say) and turn.values["cue"] == "banter"
            else move
        )

    return await run_turn(ctx, turn.but(moves=[replace(first, read=read)]))


async def _understand(
    ctx: JobContext, turn: Turn[TalkMove], brief: TalkTurn, said: Said, errand: str
) -> TalkMove | None:
    """The move for a message that asks for more than an answer. `errand` is its text if this crow runs errands."""
    words = words_for(ctx.db, turn.crow, said)
    is_in_list = ctx.db.value("select list from threads where id = ?", brief.thread) is not None
    if turn.values["todo"] and words.strip() and (turn.values["meant"] or find_cited(words) or (is_in_list and errand)):
        return await understand(ctx, turn, words)
    if not errand.strip():
        if "send" in opening_deed(words) and MAIL_ADDRESS.search(words) and ctx.toolbox.get(SendMail.name):
            return TakeList(text=words)  # only on an item is it led to fill in a mail
        return TakeList(text="") if any(move.name == "take_as_list" for move in turn.moves) else None
    if file := next((file for file in files_of(said) if not file.fault), None):
        if _is_a_list(ctx, file) and await ctx.choose(_WANTS_ELSE, shorten(words, 400), "no") == "no":
            return TakeList(text="")
        opening = shorten(file.text[:400].strip().replace("\n", " / "), 150)
        wanted = await ctx.choose(_WITH_A_FILE, f"File: {opening}\nMessage: {shorten(words, 400)}", "question")
        return None if wanted == "question" else TakeList(text="" if wanted == "list" else words)
    return await _find_errand(ctx, turn, words)


def _is_a_list(ctx: JobContext, file: Attachment) -> bool:
    try:
        reading = is_for_reader(file) and read_if_sure(as_list([file]), ctx.settings.limits)
    except CrowsError:
        return False
    return bool(reading and len(reading.items) > 1)


async def _answer_person(ctx: JobContext, turn: Turn[TalkMove], brief: TalkTurn) -> TurnResult[TalkMove]:
    talk, line = ctx.db.first(Talk, "where id = ?", brief.talk), turn.values["line"]
    entries = conversation_in(ctx.db, brief.thread, talk.line if talk else None).entries
    said = [entry for entry in entries if entry.line not in (line.id, *brief.before) and (entry.line or entry.message)]
    request, shown = Request.of(ctx.db, turn, talk, line.text), said[-len(turn.values["entries"]) :]
    most = model_for(ctx, turn.crow).profile.sizes.line or 0
    if any(not entry.line and (entry not in shown or len(entry.text) > most) for entry in said):
        request, shown = replace(request, thread="\n".join(map(str, said))), []
    addresses = find_addresses(line.text) if line.person else []
    has_material = talk or addresses or (brief.said and files_of(brief.said)) or any(not one.line for one in said)
    start = "" if has_material else await _find_start(ctx, request, brief.thread)
    gathered: TalkMove | None = await gather(ctx, request, start, addresses)
    if not gathered and await _takes_sums(ctx, request, has_material=bool(has_material or start)):
        gathered = await work_out(ctx, request)
    result = TurnResult(gathered) if gathered else await answer(ctx, request, turn.but({"entries": shown}))
    match move := result.move:
        case GiveBack():  # here that would withdraw a promise
            return TurnResult(Say(text=move.reason))
        case Deliver():
            text = "\n\n".join(filter(None, [move.result, move.left_for_person, move.remark]))
            return TurnResult(Say(text=text), result.drafts)
    return TurnResult(move, result.drafts)


async def _takes_sums(ctx: JobContext, request: Request, has_material: bool) -> bool:
    if has_material:
        return any(SHOWS in one.arguments for one in request.record)
    return (
        len(find_numbers(request.words)) > 1
        and await ctx.choose(ASKS_FOR, shorten(request.words, 600), "other") == "sums"
    )


async def _find_start(ctx: JobContext, request: Request, thread: int) -> str:
    """The tool that reads what the person refers to. With nothing that could be read, the question is not put."""
    has_work = ctx.db.rows(_EARLIER_WORK, ctx.job.nest, thread)
    if not (request.can_use("read_chat") or (has_work and request.can_use("find_work"))):
        return ""
    source = await ctx.choose(_SOURCE, shorten(request.words, 400), "other")
    return {"channel": "read_chat", "earlier": "find_work" * bool(has_work)}.get(source, "")


async def _find_errand(ctx: JobContext, turn: Turn[TalkMove], words: str) -> TalkMove | None:
    crow = turn.crow
    try:
        answers = (await ctx.classify(words, {"intent": _INTENT}))["intent"]
    except JobError:
        return None  # it can still be answered as talk
    other = pick_crow(words, [one for one in roster.everyone(ctx.db) if one != crow])
    match max(answers, key=answers.__getitem__):
        case "work":
            return TakeList(text=words)
        case "alarm":
            return await understand(ctx, turn, words, "remind")
        case "update" | "recall" if turn.values["todo"]:
            return await understand(ctx, turn, words)
        case "status":
            return ShowStatus()
        case "debate":
            return StartDebate()
        case "relay":
            return Relay(to=(other or workers(ctx.db, ctx.job.nest)[0]).name, request=_ASK_SOMEONE.sub("", words))
        case "change" if other is not None:
            return ChangeFlock(change="reshape", name=other.name, rule=words)
        case "change" if turn.values["todo"]:  # of no crow, so of a piece of work
            return await understand(ctx, turn, words)
        case "fact" | "change":
            return Remember(fact=words)
        case "hatch":
            return await _design_crow(ctx, crow, words)
    return None


async def _design_crow(ctx: JobContext, crow: Harness, words: str) -> TalkMove:
    fields = {name: field("string") for name in ("name", "job", "voice")}
    form = Form("hatch", "", fields, lambda given: read_change(given | {"change": "hatch"}))
    examples = [
        (
            "We need a crow for the accounts",
            {"name": "Tally", "job": "Bookkeeping", "voice": "Fussy and exact. Counts everything twice."},
        ),
        ("Hatch one called Moss", {"name": "Moss", "job": "", "voice": "Slow, soft and calm."}),
    ]
    return (await run_turn(ctx, Turn(crow, "chat/talk/hatch.j2", {"words": words}, [form], examples=examples))).move
