"""Pass a person's request to another crow, with a marker that shows it."""

from crows.agent.conversation import conversation_in
from crows.agent.moves import pick_crow
from crows.chat.talk.debts import Debt, open_debt
from crows.chat.talk.errands import ErrandCall
from crows.chat.talk.turn import TalkTurn, give_turn
from crows.domain.nests.members import members
from crows.domain.nests.nest import Nest, is_stopped, was_present
from crows.domain.nests.speech import announce, say
from crows.domain.nests.threads import Line
from crows.engine.rows import Thread
from crows.engine.tx import Tx
from crows.events.moves import Relay
from crows.events.people import Person
from crows.events.views import Note
from crows.wording import shorten

_PRESENCE_SECONDS = 30 * 86_400


def relay(tx: Tx, call: ErrandCall, move: Relay) -> None:
    turn, person, here, thread = call.turn, call.said.person, call.nest, tx.get(Thread, call.turn.thread)
    there = (
        _find_nest(tx, here, person, move.nest.lstrip("#")) if move.nest.lstrip("#") not in ("", here.name) else here
    )
    if there is None:  # the same words whether or not it exists, since that too is private
        text = f"I only carry word to a nest where you have used crows in the last 30 days, and {move.nest} is not one."
        announce(tx, here.id, text, thread=thread.id)
        return
    crow = pick_crow(move.to, [crow for crow in members(tx, there.id) if crow.name != turn.crow or there != here])
    if crow is None or is_stopped(tx, there.id):
        announce(
            tx,
            here.id,
            f"{shorten(move.to, 30)} is not at work in {'this' if there == here else 'that'} nest.",
            thread=thread.id,
        )
    elif there == here:
        put_to(tx, thread, turn.crow, crow.name, move.request, turn.request)
    elif there.name.casefold() not in call.said.text.casefold() and _has_read(tx, call):
        announce(tx, here.id, "I carry word to another nest only when you name it yourself.", thread=thread.id)
    else:
        if _has_read(tx, call):  # what was read here stays here, so only the person's own words go
            move = move.model_copy(update={"request": call.said.text})
        say(
            tx,
            here.id,
            turn.crow,
            Note(text=f"→ {crow.name}, in #{there.name}\n{move.request}"),
            thread=thread.id,
            rank=0,
        )
        origin = f"from #{here.name}" if here.name and not here.direct else "in private"
        root = say(
            tx, there.id, turn.crow, Note(text=f"{person.name} has a question for {crow.name}, asked {origin}."), rank=0
        )
        away = tx.add(Thread(nest=there.id, root=root.id, topic=shorten(move.request)))
        put_to(tx, away, turn.crow, crow.name, move.request, None, back_to=thread.id)


def _has_read(tx: Tx, call: ErrandCall) -> bool:
    return conversation_in(tx, call.turn.thread).has_read


def _find_nest(tx: Tx, here: Nest, person: Person, name: str) -> Nest | None:
    nests = tx.all(Nest, "where platform = ? and name = ? collate nocase and not direct", here.platform, name)
    return next((nest for nest in nests if was_present(tx, nest, person, tx.now - _PRESENCE_SECONDS)), None)


def put_to(
    tx: Tx, thread: Thread, by: str, to: str, words: str, request: int | None, back_to: int | None = None
) -> None:
    line = Line(thread=thread.id, speaker=by, text=words)
    say(tx, thread.nest, by, Note(text=f"→ {to}\n{words}"), thread=thread.id, rank=0, line=line)
    debt = Debt(thread=thread.id, kind="answer", crow=to, line=line.id, request=request, quote=words, back_to=back_to)
    give_turn(
        tx,
        TalkTurn(crow=to, thread=thread.id, cue="relayed", line=line.id, request=request, debt=open_debt(tx, debt).id),
    )
