"""The ways in which an item comes to rest, and what the person is told of each."""

import json
import re
import textwrap
from collections.abc import Sequence

from crows.agent.checks.running import tell_failures
from crows.agent.deeds import MAY_BE_DONE, tell_undone
from crows.agent.handing_back import files_made, post_files
from crows.agent.roost.feedback import Feedback, await_feedback
from crows.agent.roost.memory import describe_recalled
from crows.agent.tools.actions import Action, last_outward, may_have_acted, recent_record, tool_record
from crows.domain.items.buttons import cancel_button, change_button, done_button, retry_button
from crows.domain.items.item import Block, Item, enter
from crows.domain.items.posts import go_on_button, heading, post_about, reply_name
from crows.domain.items.trail import add_step, find_shortened
from crows.domain.nests.nest import TERMINAL, Nest
from crows.engine.rows import PostRow
from crows.engine.tx import Tx
from crows.events.files import StoredFile
from crows.events.views import Button
from crows.markdown import split_markdown
from crows.murders.briefs import SaveResult
from crows.murders.evidence import deeds_undone, describe_evidence
from crows.murders.hosts import host_for
from crows.murders.ungranted import ask_for_grant
from crows.wording import shorten

_OPENING = 1200


def finish(tx: Tx, item: Item, buttons: Sequence[Button] = ()) -> None:
    """Post a reviewed result. It is `done` only if it passes its checks, and nothing is left to the person."""
    if not save_if_long(tx, item, item.result, buttons):
        post_result(tx, item, None, buttons)


def post_result(tx: Tx, item: Item, whole: StoredFile | None, buttons: Sequence[Button]) -> None:
    """Put an item to rest and post its result. Of a long one, saved as `whole`, a chat gets only the opening."""
    deeds, failed = deeds_undone(tx, item), tell_failures(item.measures)
    undone = MAY_BE_DONE if deeds and may_have_acted(tx, item) else tell_undone(deeds)
    left = " ".join(filter(None, [failed and f"It fails a check: {failed}.", undone, _find_what_is_left(tx, item)]))
    ungranted, allow = ask_for_grant(tx, item) if left else ("", [])
    left = f"{left} {ungranted}".strip()
    enter(tx, item, "drafted" if left else "done", reason=left, file=whole.path if whole else "")
    remark = f"\n\n_{shorten(item.remark, 200).strip('_*')}_" if item.remark and not undone else ""
    still = f"\n\n**Left for you:** {left}" if left else ""
    footer = ("📝 Drafted · " if left else "✅ ") + describe_evidence(tx, item)
    small_print = " · ".join(filter(None, [footer, describe_recalled(tx, item.nest, item.recalled)]))
    files, shown = [whole.model_copy(update={"path": _file_name(item)})] if whole else [], item.result
    if cut := bool(files) and tx.get(Nest, item.nest).platform != TERMINAL:
        most = min(_OPENING, tx.settings.work.long_result_chars)
        opening = split_markdown(item.result[: 2 * most], lambda text: len(text) <= most)[0]
        shown = f"{opening}\n\n… All of it is in `{files[0].name}`."
    text = f"{heading(item)}\n\n{shown}{still}{remark}"
    if not item.craft:
        buttons = [*buttons, *allow, *[done_button(item)] * bool(left), change_button(item)]
    post = post_about(tx, item, item.owner, text, footer=small_print, buttons=buttons, main=True)
    post_files(tx, post, files, instead=item.result if cut else "")
    _hand_over_files(tx, item, post)
    approved = any(action.effect == "outward" for action in recent_record(tx, item))
    await_feedback(tx, Feedback.of(item, "approved" if approved else "silence"))


def _file_name(item: Item) -> str:
    words = "-".join(re.findall(r"\w+", item.title.lower()))
    return f"{textwrap.shorten(words, 50, placeholder='').strip('-') or words[:50] or 'result'}.md"


def _hand_over_files(tx: Tx, item: Item, after: PostRow) -> None:
    """Upload what its tools made, but for any file that the person already has just so."""
    clause = "where list = ? and item = ? and file is not null and state != 'dropped' order by id"
    given = {post.file.path: post.file for post in tx.all(PostRow, clause, item.list, item.id) if post.file}
    post_files(tx, after, [file for file in files_made(tool_record(tx, item)) if given.get(file.path) != file])


def _find_what_is_left(tx: Tx, item: Item) -> str:
    cut = find_shortened(tx, item)
    gaps = [*(done.shortfall for done in recent_record(tx, item)), *_find_unsaved(tx, item), item.left_for_person]
    if said := " ".join(filter(None, [*gaps, f"Check it: for {cut.who}, {cut.text}." if cut else ""])):
        return said
    needed, last = tx.setup.started.tools.get(item.tool), last_outward(tx, item)
    to_read = needed is not None and needed.effect == "read"
    if to_read and not any(_can_stand_for(done.tool, item.tool) for done in tool_record(tx, item)):
        return f"Check it. It needed {item.tool}, and nothing was looked up."
    tool = "" if to_read else item.tool
    if last is not None and last.state == "ran" and last.recent:
        acted = [done.tool for done in recent_record(tx, item) if done.effect == "outward"]
        # Unless triage, knowing of the tool, still saw a step left.
        complete = not tool or (item.kind == "do" and any(_can_stand_for(one, tool) for one in acted))
    else:
        complete = item.kind == "do" and not tool and last is None
    if complete:
        return ""
    left = (item.advice if item.kind == "prepare" else "") or "The last step is yours."
    is_earlier = last is not None and last.state == "ran" and not last.recent  # the result may claim a second deed
    return f"Nothing more was carried out after your last message. {left}" if is_earlier else left


def _find_unsaved(tx: Tx, item: Item) -> list[str]:
    """A line for a file that could not be written, unless one was written after it."""
    last = tx.first(Action, "where item = ? and tool = 'write_file' and state != 'dropped' order by id desc", item.id)
    failed = last is not None and last.state == "failed"
    return [f"{json.loads(last.arguments)['path']} could not be saved."] if last and failed else []


def _can_stand_for(used: str, needed: str) -> bool:
    """Whether one tool does for another. One of the same server does, and a page does for a search."""
    server = used.partition("_")[0] == needed.partition("_")[0] not in ("read", "list", "find", "open", "run", "write")
    return server or used == needed or (used, needed) == ("read_page", "web_search")


def save_if_long(tx: Tx, item: Item, text: str, buttons: Sequence[Button] = ()) -> bool:
    """Have a long text saved among the nest's files, so that crows can pass its path on. The item waits for that."""
    if long := len(text) > tx.settings.work.long_result_chars:
        tx.queue(SaveResult(text=text, buttons=buttons), item.nest, list=item.list, item=item.id, rank=0)
    return long


def block(tx: Tx, item: Item, why: Block, reason: str, *, crow: str, draft: str = "", go_on: str | None = None) -> None:
    """Hand the item to the person, with the reason and a button. `go_on` renames that, or if empty leaves it out."""
    enter(tx, item, "failed" if why == "fault" else "blocked", block=why, reason=reason)
    if why == "question":
        add_step(tx, item, "question", crow, reason)
    text = f"{heading(item)}\n{reason}" + (f"\n\n**The draft so far:**\n\n{draft}" if draft else "")
    purpose = "to answer" if why == "question" else host_for(tx, item).reply_purpose
    name = reply_name(tx, item)
    footer = f'Reply "{name} …" {purpose}' if name == item.address else f"Reply here {purpose}"
    retry = [go_on_button(item)] if go_on is None else [retry_button(item, go_on)] * bool(go_on)
    buttons = [*[change_button(item)] * (why == "question"), *retry, cancel_button(item)]
    ping = why in ("question", "escalated")
    post = post_about(tx, item, crow, text, footer=footer, buttons=buttons, ping=ping, main=True)
    if draft or why == "question":
        _hand_over_files(tx, item, post)


def give_back(tx: Tx, item: Item, reason: str) -> None:
    ungranted, allow = ask_for_grant(tx, item)
    enter(tx, item, "yours", reason=(reason := f"{reason} {ungranted}".strip()))
    text, buttons = f"{heading(item)}\n{reason}", [*allow, done_button(item)]
    post = post_about(tx, item, item.owner, text, footer="👉 This one is yours", buttons=buttons, main=True)
    _hand_over_files(tx, item, post)
