"""Which stored texts are a list's. A text is stored once, so one that another list holds too has to stay."""

from crows.agent.approvals.choice import Choice
from crows.agent.roost.feedback import Distil
from crows.agent.roost.memory import Memory
from crows.agent.tools.actions import Action
from crows.agent.tools.attachments import Attached, of_list
from crows.chat.talk.debts import Debt
from crows.domain.items.item import TodoList, items_of
from crows.domain.items.trail import Step
from crows.domain.nests.threads import Line, ReadBack
from crows.engine.db import Stored
from crows.engine.rows import Job, of_kind
from crows.engine.tx import Db
from crows.features.record.erasing import ERASED
from crows.features.record.handover import Handover
from crows.features.record.references import (
    IN_ARRAY,
    TextCollector,
    as_array,
    downloads_of,
    first_stored_in,
    held_by,
    kept_texts,
    steps_that_stored,
    texts_of,
)

_TELLING, _TELLING_LATER = 12, 6  # a shorter phrase may turn up anywhere
_OPENING = 40  # a board or a status shows no more than a title's start
_CALL_STEPS = """select seq from events, actions where actions.id = ?
    and json_extract(data, '$.job') in (select id from jobs where thread = actions.thread)
    and (type = 'tool_ran' and json_extract(data, '$.output') = output
        or type = 'answered' and json_extract(data, '$.move.arguments') = arguments)"""


def find_traces(db: Db, todo: TodoList, handover: Handover) -> set[int]:
    def in_other_talk(*rows: type[Stored]) -> set[int]:
        others = {row: f"{db.features.erasable[row]} is null and not ({handover.rows[row]})" for row in rows}
        return set[int]().union(*(texts_of(db, row, condition) for row, condition in others.items()))

    steps = set(db.column("select seq from touches where nest = ? and list = ?", todo.nest, todo.id))
    since, read = min(steps, default=0), in_other_talk(ReadBack, Step, Action)
    own = first_stored_in(db, steps) | held_by(db, f"= {todo.id}")
    also_said = own & (held_by(db, "is null", (Line, Debt, Choice)) | read)
    asking = first_stored_in(db, _steps_in_conversation(db, todo, steps)) | _handed_over(db, handover)
    traces = own - also_said | asking - read | held_by(db, f"= {todo.id}", [Attached])
    traces |= _quoting(db, todo, since, also_said) | _reading_its_files(db, todo)
    return traces - kept_texts(db) - in_other_talk(Attached) - _paths_made_in_other_talk(db, handover)


def _paths_made_in_other_talk(db: Db, handover: Handover) -> set[int]:
    """The paths of files that other conversations made. They stay, or those files could never be forgotten."""
    other = f"{db.features.erasable[Action]} is null and not ({handover.rows[Action]})"
    made = f"from actions, json_each(files) as file where actions.id in (select id from actions where {other})"
    return set(db.column(f"select json_extract(file.value, '$.path') {made}"))


def _handed_over(db: Db, handover: Handover) -> set[int]:
    """What a conversation gave the list, with the steps that brought it and that thread's prompts since."""
    held = set[int]().union(*(texts_of(db, row, condition) for row, condition in handover.rows.items()))
    if not held:
        return set()
    paths = db.column(f"select path from attachments where {handover.rows[Attached]}")
    calls = """select job from talks where id = ?2
        union select id from jobs where thread = ?1 and json_extract(brief, '$.talk') = ?2"""
    steps = steps_that_stored(db, paths) | set(
        db.column(
            f"""select seq from events where json_extract(data, '$.job') in (select id from jobs where thread = ?1)
            and (type in ('model_called', 'talk_summed_up', 'thread_read') and seq >= ?3
                or json_extract(data, '$.job') in ({calls}))""",
            *(handover.thread, handover.talk, min(steps_that_stored(db, held))),
        )
    )
    return held | first_stored_in(db, steps)


def _reading_its_files(db: Db, todo: TodoList) -> set[int]:
    """What a tool gave in conversation when it was pointed at one of the list's files, and the prompts that held it."""
    own = f"{db.features.erasable[Action]} = {todo.id}"
    made = db.all(Action, f"where files != '[]' and {own}")
    names = {file.path for action in made for file in action.files if not file.borrowed} | downloads_of(db, own)
    for file in of_list(db, todo.id):
        names |= {file.path, *[file.name] * bool(file.digest)}
    names = names - {"", ERASED} | {f"results/L{todo.id}-"}
    loose = "state = 'ran' and thread in (select id from threads where nest = ? and list is null)"
    calls = f"select id, thread, talk, (select body from texts where id = shown) from actions where {loose}"
    found = set[int]()
    for number, thread, talk, shown in db.rows(calls, todo.nest):
        if shown and any(name in shown for name in names):
            since = "select id from jobs where thread = ? and id >= (select job from talks where id = ?)"
            prompts = f"type = 'model_called' and json_extract(data, '$.job') in ({since})"
            steps = set(db.column(f"select seq from events where {prompts}", thread, talk))
            steps.update(db.column(_CALL_STEPS, number))
            found |= texts_of(db, Action, "id = ?", number) | first_stored_in(db, steps)
    return found


def _steps_in_conversation(db: Db, todo: TodoList, steps: set[int]) -> set[int]:
    """The steps of a list's jobs that belong to no list: the talk that handed it over, and distilling its lessons."""
    seqs = as_array(steps)
    ended = "select json_extract(data, '$.job') from events where seq in (select value from json_each(?1))"
    lessons = "json_extract(brief, '$.landing') in (select id from landings where list = ?2)"
    own = db.all(Job, f"where nest = ?3 and list is null and (id in ({ended}) or {lessons})", seqs, todo.id, todo.nest)
    ran = db.column(
        f"select seq from events where json_extract(data, '$.job') {IN_ARRAY}", as_array(job.id for job in own)
    )
    return {*steps_that_stored(db, TextCollector(db).add_jobs(own)), *ran}


def _quoting(db: Db, todo: TodoList, since: int, suspects: set[int]) -> set[int]:
    """Talk and notices in its nest that repeat its words, and any prompt that recalled one of its lessons."""
    items, memories = items_of(db, todo.id), db.all(Memory, "where list = ?", todo.id)
    words = [
        todo.title,
        *(one.text for one in memories),
        *(file.path for file in of_list(db, todo.id)),
        *(t for i in items for t in (i.title, i.notes, i.result, i.label)),
    ]
    phrases = {text[:_OPENING] for text in words if len(text) >= _TELLING_LATER and text != ERASED}
    loose = "seq in (select seq from touches where nest = ? and list = 0) or id in (select value from json_each(?))"
    found = {
        number
        for number, seq, body in db.connection.execute(
            f"select id, seq, body from texts where {loose}", (todo.nest, as_array(suspects))
        )
        if any(phrase in body and (seq >= since or len(phrase) >= _TELLING) for phrase in phrases)
    }
    own = "json_extract(brief, '$.landing') in (select id from landings where list = ?)"
    lessons = [
        f': "{db.brief(job, Distil).words}"' for job in db.all(Job, f"where {of_kind(Distil)} and {own}", todo.id)
    ]
    prompts = "select id from texts where seq >= ? and body glob '[[]system]*' and instr(body, ?)"
    for lesson in {*lessons, *(memory.text for memory in memories)}:
        found.update(db.column(prompts, since, lesson))
    return found
