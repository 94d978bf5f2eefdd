"""Take in what each call has brought, and at the end show the person the tasks that were picked."""

from dataclasses import replace

from crows.agent.tools.attachments import attach, of_list
from crows.domain.flock import roster
from crows.domain.items.item import TodoList
from crows.domain.nests.speech import announce, say
from crows.engine.rows import Job
from crows.engine.tx import Tx
from crows.errors import CrowsError
from crows.events.views import Note
from crows.events.work import ItemChanged
from crows.lists import handing
from crows.lists.intake import close, read_sources
from crows.lists.picking import progress
from crows.lists.picking.events import HandoverUnderstood, Pick, Picking, PictureRead, Source, TasksPicked
from crows.lists.picking.quotes import bare
from crows.lists.reading import Entry, Reading
from crows.lists.reading.bounds import check_items
from crows.lists.starting import fill_list
from crows.wording import count, shorten


def _state_of(tx: Tx, job: int) -> tuple[TodoList, Picking]:
    return tx.get(TodoList, tx.get(Job, job).list), tx.brief(job, Picking)


def follow_meaning(tx: Tx, event: HandoverUnderstood) -> None:
    todo, picking = _state_of(tx, event.job)
    try:
        reading = _read_as_meant(tx, todo, picking, event)
    except CrowsError as error:
        _give_up(tx, todo, picking, str(error))
        return
    if reading is not None:
        fill_list(tx, todo, reading, picking.confirmed)
        return
    if not picking.files:
        pasted = handing.as_file(picking.words)
        attach(tx, [pasted], todo=todo.id)
        picking = picking.but(words="", files=(pasted,))
    progress.begin(tx, todo, picking.but(undecided=False))


def _read_as_meant(tx: Tx, todo: TodoList, picking: Picking, event: HandoverUnderstood) -> Reading | None:
    """The list, unless its tasks have to be picked."""
    words, limits = picking.words, tx.settings.limits
    if event.meaning == "task":
        return (handing.read_request if picking.files else handing.as_one_task)(words, limits)
    if event.meaning == "some":
        return None
    if not picking.files:
        return handing.read_if_sure(words, limits)
    reading = read_sources(tx, words if event.meaning == "list" else "", picking.files)
    if reading is None:
        return None
    if event.meaning == "both":
        reading = replace(reading, items=(*handing.read_request(words, limits).items, *reading.items))
        check_items(list(reading.items), limits)
    listed = {(file.name, file.text) for file in picking.files if handing.is_for_reader(file)}
    for file in of_list(tx, todo.id):
        if (file.name, file.text) in listed:  # the list itself is no material
            tx.execute("delete from attachments where id = ?", file.id)
    return reading


def take_transcript(tx: Tx, event: PictureRead) -> None:
    todo, picking = _state_of(tx, event.job)
    source, *rest = picking.sources
    if event.fault:
        fault = f"I could not read {'the scans in ' * bool(source.picture and source.picture.page)}"
        rest = [other for other in rest if other.name != source.name or other.picture is None]
        picking = picking.but(faults=(*picking.faults, f"{fault}{shorten(source.name, 50)}. {event.fault}"))
    elif event.text.strip():
        rest.insert(0, Source(name=source.name, text=event.text))
        picking = picking.but(transcribed=True)
    _go_on(tx, todo, picking.but(sources=tuple(rest)))


def take_picks(tx: Tx, event: TasksPicked) -> None:
    todo, picking = _state_of(tx, event.job)
    found = _merged(picking.found, event.picks)
    left = tuple(pick for number, pick in enumerate(found, 1) if number not in event.settled)
    is_read = event.read_to >= len(picking.sources[0].text)
    picking = picking.but(
        sources=picking.sources[is_read:],
        at=0 if is_read else event.read_to,
        size=event.size,
        found=left,
        settled=picking.settled + len(found) - len(left),
        unfounded=picking.unfounded + event.unfounded,
    )
    _go_on(tx, todo, picking)


def _merged(earlier: tuple[Pick, ...], picks: tuple[Pick, ...]) -> list[Pick]:
    """Add new picks. A task that comes up again keeps its place, and takes any owner or date that is given later."""
    found = list(earlier)
    places = {(bare(pick.title), bare(pick.owner)): at for at, pick in enumerate(found)}
    for pick in picks:
        named = 0 < pick.same_as <= len(earlier)
        at = pick.same_as - 1 if named else places.setdefault((bare(pick.title), bare(pick.owner)), len(found))
        if at == len(found):
            found.append(pick)
        else:
            known = found[at]
            found[at] = known.model_copy(update={"owner": pick.owner or known.owner, "due": pick.due or known.due})
    return found


def _go_on(tx: Tx, todo: TodoList, picking: Picking) -> None:
    most = tx.settings.limits.items
    if picking.sources and len(picking.found) <= most:
        progress.queue(tx, todo, picking)
        return
    remarks, picks = _remarks(picking, most), picking.found[:most]
    if not picks:
        none = f"I found no open tasks in {picking.name}. For other work on it, hand it over with what you want done."
        _give_up(
            tx, todo, picking, " ".join([*remarks, "I have no tasks to show."] if picking.faults else [none, *remarks])
        )
        return
    title = f"Tasks from {picking.name}" if any(file.digest for file in picking.files) else ""
    entries = tuple(_entry(pick, tx.settings.limits.item_chars) for pick in picks)
    reading = Reading(entries, picking.settled, title, tuple(filter(None, [picking.words.strip()])))
    preview = " ".join([f"I picked these tasks out of {picking.name}.", *remarks, "Drop any that you do not want."])
    was_shown = todo.board is not None
    fill_list(tx, todo, reading, picking.confirmed, [pick.quote for pick in picks], preview * (not picking.unattended))
    if was_shown:  # an edit of the board tells nobody
        note = Note(text=f"I have read {picking.name}. Its tasks are on the board, and wait for your go-ahead.")
        say(tx, todo.nest, roster.first(tx, "assistant").name, note, thread=todo.thread, ping=todo.requester)
    elif (picking.confirmed or picking.unattended) and remarks:
        announce(tx, todo.nest, " ".join(remarks), thread=todo.thread)


def _remarks(picking: Picking, most: int) -> list[str]:
    remarks = list(picking.faults)
    if picking.transcribed and picking.found:
        remarks.append("Words from a picture are as the model read them, and could not be checked against it.")
    if picking.unfounded:
        remarks.append(f"I left out {count(picking.unfounded, 'task')} that the source does not bear out.")
    if len(picking.found) > most:
        last = shorten(picking.found[most - 1].quote, 60)
        remarks.append(f'A list holds {count(most, "item")} (limits.items), so I stopped after "{last}".')
    return remarks


def _entry(pick: Pick, most_chars: int) -> Entry:
    quote = "" if bare(pick.quote) == bare(pick.title) else f'"{pick.quote}"'
    notes = {"Owner": pick.owner, "Due": pick.due, "The source says": quote}
    title = shorten(pick.title, most_chars)
    return Entry(title, "\n".join(f"{name}: {text}" for name, text in notes.items() if text)[: most_chars - len(title)])


def _give_up(tx: Tx, todo: TodoList, picking: Picking, why: str) -> None:
    announce(tx, todo.nest, why, thread=picking.thread)
    if tx.rows("select 1 from items where list = ?", todo.id):  # somebody added to it meanwhile
        fill_list(tx, todo, Reading(()), picking.confirmed)
    else:
        close(tx, todo)


def close_when_emptied(tx: Tx, event: ItemChanged) -> None:
    """Close a list that waits for a go-ahead, once every item of it has been dropped."""
    if event.state != "cancelled" or tx.value("select state from lists where id = ?", event.list) != "waiting":
        return
    todo = tx.get(TodoList, event.list)
    if todo.digest and not tx.rows("select 1 from items where list = ? and state != 'cancelled' limit 1", todo.id):
        close(tx, todo)
