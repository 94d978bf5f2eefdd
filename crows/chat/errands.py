"""Run the errand that Pica or Corvin chose for a person. It is what the person's own command would do."""

from crows.agent.approvals.choice import Choice, put_choice
from crows.agent.conversation import conversation_in
from crows.chat.commands.memory import keep_fact
from crows.chat.commands.status import describe_status
from crows.chat.listing import split_message
from crows.chat.talk.errands import ErrandCall, ErrandKind, words_for
from crows.chat.talk.turn import TalkTurn
from crows.domain.flock import roster
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import answer
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events import moves
from crows.events.people import Attachment
from crows.events.room import Answered
from crows.lists.intake import take_list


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


def _take_list(tx: Tx, call: ErrandCall, move: moves.TakeList) -> None:
    """Start a list, with the conversation that led to it and that conversation's files as its material."""
    said, text, conversation = call.said, move.text, conversation_in(tx, call.turn.thread)
    files = [file.attachment for file in conversation.files]
    if not text:
        text, material = split_message(words_for(tx, roster.named(tx, call.turn.crow), said), said)
        listed = {said.attached, *(file.text for file in said.files if file not in material)}
        files = [file for file in files if not (file.text and file.text in listed)]
    others = [str(entry) for entry in conversation.entries if entry.line != call.turn.line]
    if thread := "\n\n".join(filter(None, [conversation.summary, *others, call.turn.gap])):
        files.insert(0, Attachment(name="thread.txt", text=thread, about="the chat in which this was asked"))
    take_list(tx, said, text, files=files)


def _offer_choice(tx: Tx, call: ErrandCall, move: moves.OfferChoice) -> None:
    turn = call.turn
    put_choice(
        tx, Choice(nest=call.nest.id, thread=turn.thread, requester=call.said.person, crow=turn.crow, offer=move)
    )


ERRANDS = [
    ErrandKind(
        moves.Remember,
        lambda tx, call, move: answer(tx, call.said, keep_fact(tx, call.nest, call.said.person, move.fact)),
    ),
    ErrandKind(moves.TakeList, _take_list),
    ErrandKind(moves.ShowStatus, lambda tx, call, move: answer(tx, call.said, describe_status(tx, call.nest))),
    ErrandKind(moves.OfferChoice, _offer_choice),
]
