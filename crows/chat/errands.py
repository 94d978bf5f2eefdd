"""Run the errand that Pica or Corvin chose for a person. It is what the person's own command would do."""

from crows.agent.approvals.choice import Choice, put_choice
from crows.chat.commands.memory import keep_fact
from crows.chat.commands.status import describe_status
from crows.chat.talk.errands import ErrandCall, ErrandKind
from crows.chat.talk.turn import TalkTurn
from crows.domain.nests.nest import Nest
from crows.domain.nests.speech import answer
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events import moves
from crows.events.room import Answered
from crows.lists.intake import take_list


def follow_answer(tx: Tx, event: Answered) -> None:
    if isinstance(event.move, moves.Errand):
        run_errand(tx, tx.brief(event.job, TalkTurn), event.move)


def run_errand(tx: Tx, turn: TalkTurn, move: moves.Errand) -> None:
    if turn.said is None:
        return
    errand = next((one for one in tx.features.declared(ErrandKind) if isinstance(move, one.move)), None)
    if errand is None:
        answer(tx, turn.said, "That is not something that this flock can do.")
    else:
        errand.run(tx, ErrandCall(turn, turn.said, tx.get(Nest, tx.get(Thread, turn.thread).nest)), move)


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
    ErrandKind(moves.TakeList, lambda tx, call, move: take_list(tx, call.said, move.text)),
    ErrandKind(moves.ShowStatus, lambda tx, call, move: answer(tx, call.said, describe_status(tx, call.nest))),
    ErrandKind(moves.OfferChoice, _offer_choice),
]
