"""The job in which a crow takes a turn in a conversation."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from crows.agent.context import JobContext, Unusable
from crows.agent.history import MOST_CALLS, store_answer, tool_calls_in
from crows.agent.moves import is_pass, optional, required, settle_calls
from crows.agent.offering import offer_tools
from crows.agent.prompt_size import is_cramped
from crows.agent.summing import Piece, pieces_of, sum_up_if_full
from crows.agent.tools.actions import Action
from crows.agent.turn import Redraft, Turn, TurnResult, model_for, run_turn
from crows.agent.vetting import judge_for
from crows.chat.talk import errands, small
from crows.chat.talk.commanding import FEEDBACK, command_form
from crows.chat.talk.debts import Debt
from crows.chat.talk.hosting import tools_in_talk, typed_in
from crows.chat.talk.list_scene import feedback_in
from crows.chat.talk.proving import Proof
from crows.chat.talk.reading import read_thread
from crows.chat.talk.scene import Scene, set_scene
from crows.chat.talk.speaking import ASKS_FOR_A_JOB
from crows.chat.talk.turn import AMONG_CROWS, TalkTurn
from crows.domain.flock import roster
from crows.domain.flock.harness import BASICS, Harness
from crows.domain.nests.threads import Line, tail
from crows.engine.runner import JobError
from crows.events.moves import ChangeFlock, Deliver, Errand, GiveBack, Pass, Say, TalkMove
from crows.events.room import Answered, Draft, TalkSummedUp, ThreadRead
from crows.models.classifier import YesNo
from crows.models.forms import Form, field
from crows.models.window import estimate_tokens
from crows.wording import shorten

_PROGRESS = re.compile(
    r"(?=.{,160}$).*\b(still (on it|working|at it)|working on it|(nearly|almost) (there|done|ready)|bear with me)", re.I
)

_NAMES_A_JOB = YesNo(
    "A new teammate has asked what its job should be. Does this reply say so?",
    examples=(("Look after our suppliers", "yes"), ("Welcome aboard!", "no"), ("What are you good at?", "no")),
)


async def converse(ctx: JobContext, turn: TalkTurn) -> Answered | ThreadRead | TalkSummedUp:
    model = model_for(ctx, roster.named(ctx.db, turn.crow, "assistant"))
    was_cramped = is_cramped(model)
    try:
        return await _take_turn(ctx, turn)
    except JobError:
        if was_cramped or not is_cramped(model):
            raise
        return await _take_turn(ctx, turn)  # the refusal told how narrow the window is, so fewer tools are offered


async def _take_turn(ctx: JobContext, turn: TalkTurn) -> Answered | ThreadRead | TalkSummedUp:
    db, crow = ctx.db, roster.named(ctx.db, turn.crow, "assistant")
    on_duty = turn.said is not None and crow.role in ("assistant", "triager") and crow.is_at_least("fledgling")
    words = errands.words_for(db, crow, turn.said) if on_duty and turn.said else ""
    if turn.said and (job := await _find_own_job(ctx, turn, errands.words_for(db, crow, turn.said))):
        return Answered(job=ctx.job.id, move=job)
    if read := await read_thread(ctx, turn):
        return read
    if turn.errand:
        return Answered(job=ctx.job.id, move=turn.errand)

    scene = await set_scene(ctx, turn, crow)
    forms = _forms(crow, turn, scene.debt, bool(scene.values["promises"]))
    if turn.said is not None:
        typed, has_list = typed_in(db, scene.conversation), scene.values["todo"] is not None
        commands = command_form(db.features, errands.words_for(db, crow, turn.said), typed, has_list=has_list)
        forms += [replace(commands, listed=has_list or not is_cramped(model_for(ctx, crow)))]
        forms += [FEEDBACK] * bool(any(item.result for item in scene.values["items"]) or feedback_in(db, turn.thread))
        forms += errands.forms(ctx, crow, turn.said, typed, on_duty, scene.conversation.has_read)
    forms += _tool_forms(ctx, crow, turn, scene)
    proof = Proof(ctx, scene)
    checks, prose = [partial(_judge, ctx, crow, proof)] * scene.to_person, next(iter(forms[0].fields))
    speaking = Turn(crow, "chat/talk/talk.j2", scene.values | {"errand": words}, forms, prose=prose, in_voice=True)
    speaking = speaking.but(history=scene.history.messages, pictures=scene.showing.pictures, most_calls=MOST_CALLS)
    speaking = speaking.but(at=scene.talk and scene.talk.at, asker=turn.said and turn.said.person)
    if summed := await _sum_up(ctx, speaking, scene):
        return summed
    result = await _speak(ctx, speaking.but(checks=checks, drafts=Redraft(), small=small.talk), proof)
    calls = await settle_calls(ctx, tool_calls_in(result))
    move, *then = calls or _speech_first(result.answer.moves if result.answer else [result.move])
    caution, fault = "", result.drafts[-1].fault if result.drafts else ""
    if isinstance(move, Say | Deliver):
        if fault and fault not in proof.faults:
            raise JobError("barred", f"Two drafts were held back: {fault}.")
        name = "text" if isinstance(move, Say) else "result"
        text, caution = await proof.settle(getattr(move, name), fault)
        move = move.model_copy(update={name: text})
    return Answered(
        job=ctx.job.id,
        move=move,
        then=then,
        drafts=result.drafts,
        recalled=[memory.id for memory in scene.values["memories"]],
        answer=store_answer(result, model_for(ctx, crow).profile) if calls else "",
        shortened=ctx.shortened,
        unseen=scene.showing.unseen(result),
        caution="" if then and not fault else caution,  # an errand may yet do the deed
    )


async def _find_own_job(ctx: JobContext, turn: TalkTurn, words: str) -> TalkMove | None:
    """The change that gives a new crow its job, if it has just asked for one and these words answer it."""
    before = ctx.db.first(Line, "where thread = ? and id < ? order by id desc", turn.thread, turn.line)
    has_asked = before and before.speaker == turn.crow and before.text.endswith(ASKS_FOR_A_JOB)
    if has_asked and not turn.talk and await ctx.choose(_NAMES_A_JOB, words, "no") == "yes":
        return ChangeFlock(change="reshape", name=turn.crow, job=shorten(words, 300))
    return None


async def _speak(ctx: JobContext, turn: Turn[TalkMove], proof: Proof) -> TurnResult[TalkMove]:
    """Run the turn. If the redraft is barred or never comes, fall back on a first draft that was only doubted."""
    try:
        result = await run_turn(ctx, turn)
    except Unusable:
        if proof.doubted is None:
            raise
        return proof.doubted
    is_barred = result.drafts and result.drafts[-1].fault not in ("", *proof.faults)
    return proof.doubted if is_barred and proof.doubted and isinstance(result.move, Say | Deliver) else result


def _tool_forms(ctx: JobContext, crow: Harness, turn: TalkTurn, scene: Scene) -> list[Form[TalkMove]]:
    """The tools on offer. An answer that goes to another nest gets none, so that nothing read here leaves with it."""
    if turn.cue in ("banter", "introduce") or (scene.debt and scene.debt.back_to):
        return []
    basics = () if is_cramped(model_for(ctx, crow)) else BASICS
    wanted = [*basics, *["read_earlier"] * bool(scene.conversation.has_earlier or scene.summary)]
    tried = ctx.db.all(Action, "where thread = ? order by id desc limit 100", turn.thread)[::-1]
    forms = offer_tools(ctx, tools_in_talk(ctx.db, ctx.job.nest, turn.crow), scene.asked, wanted, tried)
    return [replace(form, listed=False) if turn.last else form for form in forms]


async def _sum_up(ctx: JobContext, turn: Turn[TalkMove], scene: Scene) -> TalkSummedUp | None:
    """Sum up the thread's oldest messages or this answer's oldest steps, whichever take more room."""
    said = [Piece(entry.place, [str(entry)], estimate_tokens(entry.text)) for entry in scene.values["entries"]]
    steps = pieces_of(scene.steps)
    of_thread = sum(piece.tokens for piece in said) >= sum(piece.tokens for piece in steps)
    pieces, before = (said, scene.conversation.summary) if of_thread else (steps, scene.summary)
    summed = await sum_up_if_full(ctx, turn, pieces, before, scene.asked)
    return summed and TalkSummedUp(job=ctx.job.id, text=summed.text, last=summed.last, of_thread=of_thread)


def _speech_first(moves: Sequence[TalkMove]) -> list[TalkMove]:
    """Order an answer's moves: its speech as one post, and then each of its errands."""
    speech = [move for move in moves if isinstance(move, Say | Deliver | GiveBack)]
    if len(speech) > 1 and all(isinstance(move, Say) for move in speech):
        text = "\n\n".join(move.text for move in speech if isinstance(move, Say))
        speech = [speech[-1].model_copy(update={"text": text})]
    speech.sort(key=lambda move: isinstance(move, Say))
    return [*speech[:1], *(move for move in moves if isinstance(move, Errand))] or [moves[0]]


async def _judge(ctx: JobContext, crow: Harness, proof: Proof, move: TalkMove) -> Draft | None:
    if not isinstance(move, Say | Deliver):
        return None
    text = move.text if isinstance(move, Say) else move.result
    conversation = proof.scene.conversation
    lines, has_read = tail(ctx.db, conversation.thread.id, 4), conversation.has_read or bool(proof.scene.steps)
    try:
        draft = await judge_for(ctx, crow).answer(lines, text, has_read=has_read, done=proof.done)
    except JobError:  # with the judge down, a person still gets the answer, which has passed the hard rules
        draft = Draft(text=text, score=0)
    draft = draft if draft.fault else draft.model_copy(update={"fault": await proof.find_fault(text)})
    if draft.fault and draft.fault in proof.faults:
        proof.doubted = TurnResult(move, (draft,))
    return draft


def _forms(crow: Harness, turn: TalkTurn, debt: Debt | None, owes: bool) -> list[Form[TalkMove]]:
    """The moves on offer in this turn. Plain text counts as the first of them."""
    may_pass = turn.cue in AMONG_CROWS

    def unsigned(given: dict[str, Any], name: str) -> str:
        return re.sub(rf"^\W*{re.escape(crow.name)}\W{{0,20}}:\W*?(?=[\w\"])", "", required(given, name))

    def read_say(given: dict[str, Any]) -> TalkMove:
        text = unsigned(given, "text")
        if (may_pass or turn.overheard) and is_pass(text):
            return Pass()
        return Say(text=text, promise=optional(given, "promise"), corrects=given.get("corrects") is True)

    def read_delivery(given: dict[str, Any]) -> TalkMove:
        result = unsigned(given, "result")
        if may_pass and is_pass(result):
            return Pass()
        return Say(text=result) if _PROGRESS.match(result) else Deliver(result=result)

    fields = {"text": field("string", "@Name calls on another crow")}
    if turn.cue != "banter":
        fields["promise"] = field("string", 'what this commits you to deliver later, or ""')
    if may_pass:
        fields["corrects"] = field("boolean", "true if this corrects a mistake in the message that you respond to")
    say = Form("say", "Speak in the thread.", fields, read_say)
    deliver = Form("deliver", "Post what you promised.", {"result": field("string")}, read_delivery)
    withdraw: Form[TalkMove] = Form(
        "give_back",
        "Withdraw your promise, and say why.",
        {"reason": field("string")},
        lambda given: GiveBack(reason=unsigned(given, "reason")),
    )
    silent: Form[TalkMove] = Form("pass", "Say nothing: you have nothing to add, or owe nothing.", {}, lambda _: Pass())
    forms = [deliver, say] if debt is not None and debt.kind == "promise" else [say, deliver] if owes else [say]
    return forms + [withdraw] * owes + [silent] * (may_pass or turn.overheard)
