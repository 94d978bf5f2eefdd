"""Carry out an errand: what a person asked a crow for in words. `talk/errands.py` offers them to the model."""

import re
from collections.abc import Iterable
from zoneinfo import ZoneInfo

from crows.agent.approvals.choice import Choice, put_choice
from crows.agent.conversation import conversation_in, with_days
from crows.agent.tools.links import disarm
from crows.chat.commands.memory import keep_fact
from crows.chat.commands.status import describe_status
from crows.chat.listing import is_plainly_a_list, split_message
from crows.chat.talk.errands import ErrandCall, ErrandKind, words_for
from crows.chat.talk.hosting import typed_in
from crows.chat.talk.turn import TalkTurn, files_of
from crows.domain.flock import roster
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import answer
from crows.domain.nests.zones import zone_of
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events import moves
from crows.events.people import Attachment, Said
from crows.events.room import Answered
from crows.lists.handing import as_file, may_hold_tasks
from crows.lists.intake import take_list, take_sources, take_tasks
from crows.markdown import fence


def follow_answer(tx: Tx, event: Answered) -> None:
    for move in (event.move, *event.then):
        if isinstance(move, moves.Errand):
            run_errand(tx, tx.brief(event.job, TalkTurn), move)


def run_errand(tx: Tx, turn: TalkTurn, move: moves.Errand) -> None:
    if turn.said is None:
        return
    errand = next((one for one in tx.features.declared(ErrandKind) if isinstance(move, one.move)), None)
    if errand is None:
        answer(tx, turn.said, "That is not something that this flock can do.")
    else:
        errand.run(tx, ErrandCall(turn, turn.said, tx.get(Nest, tx.get(Thread, turn.thread).nest)), move)


def material_of(tx: Tx, call: ErrandCall, *, only_read: bool = False) -> list[Attachment]:
    """A conversation's files, and the conversation as one. With `only_read`, not where people typed all of it."""
    conversation = conversation_in(tx, call.turn.thread)
    files = [file.attachment for file in conversation.files]
    if only_read and not conversation.summary and all(one.line for one in conversation.entries):
        return files
    zone = ZoneInfo(zone_of(tx, call.nest.platform, call.said.person) or "UTC")
    own = (*call.turn.before, call.turn.line)
    others = [str(one) for one in with_days(conversation.entries, zone, tx.now) if one.line not in own]
    if thread := "\n\n".join(filter(None, [conversation.summary, *others, call.turn.gap])):
        thread = disarm(thread, typed_in(tx, conversation))  # an address in a list's file is opened unasked
        files.insert(0, Attachment(name="thread.txt", text=thread, about="the chat in which this was asked"))
    return files


def _take_list(tx: Tx, call: ErrandCall, move: moves.TakeList) -> None:
    said, files = call.said, material_of(tx, call)
    if move.text:
        take_tasks(tx, said, move.text, files)
    else:
        _take_as_list(tx, said, words_for(tx, roster.named(tx, call.turn.crow), said), files)


def _take_as_list(tx: Tx, said: Said, words: str, files: list[Attachment]) -> None:
    """Take as the list the message's files, or else its own lines, or else the thread that it points to."""

    def without(listed: Iterable[Attachment]) -> list[Attachment]:
        known = {(file.text, file.digest) for file in listed}
        return [file for file in files if (file.text, file.digest) not in known]

    own = files_of(said)
    sources = [file for file in own if may_hold_tasks(file)]
    if not sources and "\n" not in words.strip():
        sources = [file for file in files if not file.fault]
    if is_plainly_a_list(tx, words, said):
        text, material = split_message(words, said)
        take_list(tx, said, text, files=without(file for file in own if file not in material))
    elif sources:
        take_sources(tx, said, words, sources, without(sources))
    else:
        take_sources(tx, said, "", [as_file(words)], files)


def _remember(tx: Tx, call: ErrandCall, move: moves.Remember) -> None:
    """Keep a fact, unless it draws on what was only read: every later prompt would take that as the person's word."""
    said, conversation = call.said, conversation_in(tx, call.turn.thread)
    read = [conversation.summary, *(file.text for file in conversation.files)]
    read += [entry.text for entry in conversation.entries if entry.line is None]
    added = _words(move.fact) - _words(said.text)
    if added and (any(file.pictures for file in conversation.files) or added & _words("\n".join(read))):
        command = fence(f"{roster.first(tx, 'assistant').name}, remember {' '.join(move.fact.split())}")
        answer(tx, said, f"That comes from something I read, so I have not kept it. To keep it, say:\n{command}")
    else:
        answer(tx, said, keep_fact(tx, call.nest, said.person, move.fact))


def _words(text: str) -> set[str]:
    """A text's distinct words, less the shortest, which any paraphrase adds and any text holds."""
    return set(re.findall(r"\w+(?:[@./-]\w+)+|\w{4,}|\d+", text.casefold()))


def _show_status(tx: Tx, call: ErrandCall, move: moves.ShowStatus) -> None:
    answer(tx, call.said, describe_status(tx, call.nest, call.said.person))


def _offer_choice(tx: Tx, call: ErrandCall, move: moves.OfferChoice) -> None:
    turn = call.turn
    put_choice(
        tx, Choice(nest=call.nest.id, thread=turn.thread, requester=call.said.person, crow=turn.crow, offer=move)
    )


ERRANDS = [
    ErrandKind(moves.Remember, _remember),
    ErrandKind(moves.TakeList, _take_list),
    ErrandKind(moves.ShowStatus, _show_status),
    ErrandKind(moves.OfferChoice, _offer_choice),
]
