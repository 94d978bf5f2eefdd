"""What the record adds to crows, and `export` in a chat."""

import re

from crows.chat.command import Call, Command
from crows.chat.grammar import NUMBER, parse_targets
from crows.chat.targets import find_list, newest_list
from crows.domain.items.item import TodoList
from crows.domain.nests.nest import Nest
from crows.engine.feature import Feature, JobKind
from crows.engine.tx import Db
from crows.features.record import export, forgetting, forgetting_talk
from crows.features.record.events import ForgetAsked, ForgetTalkAsked, ListErased, TalkErased
from crows.features.record.export import FORMATS, post_export
from crows.port import Menu


def _export(call: Call) -> str | None:
    named = [target.list for target in parse_targets(call.rest)]
    todo = find_list(call.tx, call.nest, named[0] if named else call.nearby or newest_list(call.tx, call.nest))
    word = next((word for word in re.findall("[a-z]+", call.rest.lower()) if word in FORMATS), "md")
    post_export(call.tx, todo, FORMATS[word], call.thread)
    return None


def _suggest(db: Db, nest: Nest | None) -> list[tuple[str, str]]:
    lists = db.all(TodoList, "where nest = ? and state = 'accepted' order by id desc limit 50", nest and nest.id)
    return [(f"{one.label} as {kind}", f"L{one.id} {kind}") for one in lists for kind in ("markdown", "csv", "json")]


_FORMAT = f"(?:{'|'.join(FORMATS)})"

RECORD = Feature(
    "record",
    rules={
        ForgetAsked: [forgetting.end_work],
        ListErased: [forgetting.erase],
        ForgetTalkAsked: [forgetting_talk.end_talk],
        TalkErased: [forgetting_talk.erase_talk],
    },
    jobs=[JobKind(export.SendExport, export.send_export, export.explain_no_file)],
    requests={
        "forget": lambda loop, asked: forgetting.forget(loop, asked["forget"]),
        "forget_talk": lambda loop, asked: forgetting_talk.forget_talk(loop, asked["forget_talk"]),
    },
    commands=[
        Command(
            "export",
            _export,
            takes=f"(?:L{NUMBER})?(?: ?(?:as )?{_FORMAT})?|{_FORMAT} L{NUMBER}",
            help="`export csv` gives the newest list as a file (or `export L2 markdown`, or `json`)",
            place=80,
            menu=Menu("Get a list and its results as a file", "what", "Such as: L2 csv"),
            suggest=_suggest,
        )
    ],
)
