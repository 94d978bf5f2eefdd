"""What an item rests on: its files, its tools' results, and those of the items that it needs."""

from crows.agent.context import JobContext
from crows.agent.handing_back import files_made
from crows.agent.showing import Showing, share_of, show_files
from crows.agent.tools import attachments
from crows.agent.tools.actions import Action, tool_record
from crows.agent.tools.links import cite_record, given_by, is_among
from crows.domain.items.item import Item, TodoList
from crows.domain.items.needs import needed_by
from crows.domain.items.trail import task_text
from crows.engine.tx import Db
from crows.models.client import Client


def record_with_needs(db: Db, item: Item) -> list[Action]:
    return [done for near in (item, *needed_by(db, item)) for done in tool_record(db, near)]


def may_open(db: Db, item: Item, address: str) -> bool:
    """Whether an address came from a person, a search or a page. One that a model made up can carry data out."""
    known = given_by(record_with_needs(db, item), attachments.of_list(db, item.list))
    return is_among(address, f"{task_text(db, item)}\n{db.get(TodoList, item.list).context}", known)


def cite_for_item(db: Db, item: Item, text: str) -> str:
    return cite_record(text, tool_record(db, item), record_with_needs(db, item))


def earlier_work(db: Db, item: Item) -> list[tuple[Item, list[str]]]:
    """The items that it needs and that have a result, each with the paths of its files."""
    done = [earlier for earlier in needed_by(db, item) if earlier.result or earlier.ticked]
    paths = [[earlier.file, *(file.path for file in files_made(tool_record(db, earlier)))] for earlier in done]
    return [(earlier, list(filter(None, own))) for earlier, own in zip(done, paths, strict=True)]


async def show_list_files(ctx: JobContext, model: Client, item: Item) -> Showing:
    if not (files := attachments.of_list(ctx.db, item.list)):
        return Showing()
    items, task = ctx.db.value("select count(*) from items where list = ?", item.list), task_text(ctx.db, item)
    files.sort(key=lambda file: share_of(file.name, task, items))  # those that it names get the room first
    return await show_files(ctx, model, files, share_of(files[-1].name, task, items))
