"""A talk as the host of tool calls: a crow uses tools in conversation under the same grants, cards and caps."""

from collections.abc import Mapping, Sequence

from crows.agent.approvals.approval import Approval
from crows.agent.asker import person_behind
from crows.agent.checks.particulars import find_blank
from crows.agent.conversation import Conversation, conversation_in
from crows.agent.gate import has_read, is_granted, usual_gate
from crows.agent.host import Gate, Host, Refuse, Run
from crows.agent.tool_loop import advance, call_next, call_tool, warn_of_last_turns
from crows.agent.tools.access import usable
from crows.agent.tools.actions import Action, drop_waiting_calls, open_action, tool_record
from crows.agent.tools.links import find_addresses, given_by, is_among
from crows.chat.talk.debts import Debt, stall
from crows.chat.talk.turn import TalkTurn, give_turn
from crows.domain.flock import roster
from crows.domain.items.trail import add_step, add_summary, add_tool_step, trail
from crows.domain.nests.nest import is_stopped
from crows.domain.nests.talks import Talk
from crows.domain.nests.threads import ReadBack
from crows.engine.rows import Brief, Job, Thread
from crows.engine.tx import Db, Tx
from crows.events.loop import ToolFacts
from crows.events.moves import UseTool
from crows.events.people import Person
from crows.events.room import Answered, TalkSummedUp
from crows.events.views import Button
from crows.wording import shorten


class ReviewCall(Brief, kind="ReviewCall"):
    talk: int
    crow: str


def tools_in_talk(db: Db, nest: int, crow: str) -> dict[str, ToolFacts]:
    """The tools that a crow can use in conversation. A guarded tool is not among them: its rules need an item."""
    tools = db.setup.started.tools
    return {name: tools[name] for name in usable(db, nest, roster.named(db, crow)) if not tools[name].guarded}


def record_in_thread(db: Db, thread: int) -> list[Action]:
    return db.all(Action, "where thread = ? and state = 'ran' order by id", thread)


def typed_in(db: Db, conversation: Conversation) -> str:
    """What people wrote to the flock there, and the addresses that they, their files and pages gave."""
    thread = conversation.thread.id
    said = db.column(
        "select text from lines where thread = ? and id >= ? and person != ''", thread, conversation.first_line
    )
    read = [link for one in db.all(ReadBack, "where thread = ?", thread) for link in find_addresses(one.text)]
    return "\n".join([*map(db.recall, said), *read, *given_by(record_in_thread(db, thread), conversation.files)])


class TalkHost(Host):
    row: Talk

    def __init__(self, talk: Talk) -> None:
        self.row = talk

    def tools(self, db: Db, crow: str) -> Mapping[str, ToolFacts]:
        return tools_in_talk(db, self.row.nest, crow)

    def gate(self, tx: Tx, call: UseTool) -> Gate:
        talk = self.row
        gate = usual_gate(tx, talk, talk.crow, call, lambda address: is_among(address, self._typed(tx)))
        if isinstance(gate, Run | Refuse) or (talk.requester and talk.may_ask):
            return gate
        return Refuse("That needs a person's yes, which cannot be asked for now. Say what you would have done.")

    def _typed(self, db: Db) -> str:
        return typed_in(db, conversation_in(db, self.row.thread))

    def requester(self, db: Db) -> Person:
        assert self.row.requester is not None  # or the gate would have refused
        return self.row.requester

    def queue(self, tx: Tx, brief: Brief, *, once: bool = False) -> None:
        tx.queue(brief, self.row.nest, thread=self.row.thread, rank=0, once=once)

    def proceed(self, tx: Tx) -> None:
        talk = self.row
        if is_stopped(tx, talk.nest):
            drop_waiting_calls(tx, talk)  # an answer that is owed is taken up again after the resume
        elif (action := open_action(tx, talk)) and action.state == "proposed":
            self.queue(tx, ReviewCall(talk=talk.id, crow=roster.first(tx, "reviewer").name))
        elif action:
            advance(tx, self, action)
        elif not call_next(tx, talk):
            self._take_turn(tx)

    def _take_turn(self, tx: Tx) -> None:
        talk, turn = self.row, tx.brief(self.row.job, TalkTurn)
        most = roster.named(tx, talk.crow).limits.turns or tx.settings.work.turns
        if talk.turns >= most:  # it called a tool even in its last turn
            if debt := tx.first(Debt, "where id = ? and state = 'open'", turn.debt):
                stall(tx, debt, f"{talk.crow} used all of its {most} turns (work.turns) without an answer.")
            return
        warn_of_last_turns(tx, talk, most - talk.turns, "answer")
        tx.update(talk, turns=talk.turns + 1)
        give_turn(tx, turn.model_copy(update={"talk": talk.id, "has_read": True, "last": talk.turns >= most}))

    def review(self, tx: Tx, action: Action) -> None:
        if blank := find_blank(action.shown, self._typed(tx)):
            self.send_back(tx, action, f"It would go out with {blank} still in it. Fill that in, or leave it out.")
        else:
            self.proceed(tx)

    def send_back(self, tx: Tx, action: Action, feedback: str) -> None:
        talk = self.row
        add_step(tx, talk, "feedback", roster.first(tx, "reviewer").name, feedback, action.call)
        failed = tx.value("select count(*) from steps where talk = ? and kind = 'feedback'", talk.id)
        if failed >= (roster.named(tx, talk.crow).limits.reviews or tx.settings.work.reviews):
            tx.update(talk, may_ask=False)
            add_step(tx, talk, "notice", "", "It did not pass review, so nothing goes out. Give the draft, and say so.")
        self._drop(tx, action)

    def _drop(self, tx: Tx, action: Action) -> None:
        tx.update(action, state="dropped")
        drop_waiting_calls(tx, self.row)
        self.proceed(tx)

    def has_standing_grant(self, db: Db, action: Action) -> bool:
        if not is_granted(db, self.row, action):
            return False
        return not (
            conversation_in(db, self.row.thread, self.row.line).has_read or has_read(db, tool_record(db, self.row))
        )

    def describe(self, db: Db, action: Action, approval: Approval) -> tuple[str, Button | None]:
        checked = f"{roster.first(db, 'reviewer').name} has checked it." if action.effect == "outward" else ""
        clause = "where thread = ? and tool = ? and id < ? and state in ('ran', 'failed') order by id desc"
        before = db.first(Action, clause, action.thread, action.tool, action.id) if checked else None
        tried = f"\n**It was tried before.** {before.output}" if before and before.state == "failed" else ""
        return f"{shorten(action.why, 300)} {checked}".strip() + tried, None

    def declined(self, tx: Tx, action: Action, approval: Approval) -> None:
        talk = self.row
        if approval.verdict == "voided":
            return  # by a stop or by `forget`, which see to the call themselves
        if approval.verdict == "rejected" and approval.reason:
            add_step(tx, talk, "notice", "", f"{approval.by} rejected it, so nothing was done.", action.call)
            add_step(tx, talk, "person", approval.by, approval.reason)
        else:
            why = {"rejected": f"{approval.by} rejected it", "expired": "Nobody answered its card in time"}
            said = why.get(approval.verdict, f"{action.tool} could not be approved")
            add_step(tx, talk, "notice", "", f"{said}, so nothing was done. Say so, and do not try again.", action.call)
            tx.update(action, refused_at=tx.now if approval.verdict == "rejected" else None)
            tx.update(talk, may_ask=False)
        self._drop(tx, action)

    def resume(self, tx: Tx, action: Action) -> None:
        said = f"{action.output} {action.shortfall}" if action.shortfall else action.output
        add_tool_step(tx, self.row, action.tool, action.shown, action.state == "ran", said, action.call)
        if action.effect == "outward" and action.state == "failed":
            drop_waiting_calls(tx, self.row)
        self.proceed(tx)


def renew_card(tx: Tx, action: Action, person: Person) -> bool:
    """Put a call whose card expired to the person again. False where its conversation has moved on, or is erased."""
    talk = tx.get(Talk, action.talk)
    moved_on = tx.rows("select 1 from lines where thread = ? and id > ? and person != ''", talk.thread, talk.line)
    is_erased = not trail(tx, talk) or tx.value("select state = 'forgotten' from lists where id = ?", talk.list)
    is_busy = open_action(tx, talk) or tx.open_jobs(
        "thread = ? and json_extract(brief, '$.talk') = ?", talk.thread, talk.id
    )
    if moved_on or is_erased or is_busy or action.tool not in tools_in_talk(tx, talk.nest, talk.crow):
        return False
    add_step(tx, talk, "notice", "", f"{person.name} has had the card for {action.tool} put up again.")
    tx.update(action, state="cleared")
    tx.update(talk, may_ask=True)
    TalkHost(talk).proceed(tx)
    return True


def make_calls(tx: Tx, event: Answered, calls: Sequence[UseTool]) -> None:
    job = tx.get(Job, event.job)
    turn = tx.brief(job, TalkTurn)
    talk = tx.get(Talk, turn.talk) if turn.talk else _begin(tx, job, turn)
    if event.answer:
        add_step(tx, talk, "answer", turn.crow, event.answer)
    call_tool(tx, talk, turn.crow, calls[0], calls[1:])


def _begin(tx: Tx, job: Job, turn: TalkTurn) -> Talk:
    person = turn.said.person if turn.said else person_behind(tx, turn.request)
    newest = tx.value("select max(id) from lines where thread = ?", turn.thread) or 0
    where = {"nest": job.nest, "thread": turn.thread, "list": tx.get(Thread, turn.thread).list}
    return tx.add(Talk(crow=turn.crow, requester=person, job=job.id, line=newest, at=tx.now, **where))


def take_summary(tx: Tx, event: TalkSummedUp) -> None:
    job = tx.get(Job, event.job)
    turn = tx.brief(job, TalkTurn)
    if event.of_thread:
        tx.update(tx.get(Thread, turn.thread), summary=event.text, summed_to=event.last)
    else:
        add_summary(tx, tx.get(Talk, turn.talk), event.text, event.last)
    tx.queue(turn, job.nest, list=job.list, thread=job.thread, rank=job.rank)  # the same turn, which is still to take
