"""The tool loop serves a thread as it serves an item, through a host that the test declares."""

import json

import pytest

from crows.agent.host import AskFirst, Host, Refuse, Run
from crows.agent.tool_loop import advance, call_tool
from crows.agent.tools.actions import open_action
from crows.app import FEATURES
from crows.chat.command import Command
from crows.domain.nests.speech import announce
from crows.engine.feature import Feature
from crows.engine.rows import Thread
from crows.events.moves import UseTool
from crows.port import Person
from tests.record.test_record import forget, stored


class ThreadHost(Host):
    def __init__(self, thread):
        self.row = thread

    def tools(self, db, crow):
        return db.setup.started.tools

    def gate(self, tx, call):
        return {"send_mail": AskFirst("It leaves the room."), "list_files": Run()}.get(call.tool, Refuse("Not here."))

    def requester(self, db):
        return Person(id="nobody", name="a colleague")

    def proceed(self, tx):
        advance(tx, self, open_action(tx, self.row))

    def resume(self, tx, action):
        self.refused(tx, f"It {action.state}: {action.output}")

    def declined(self, tx, action, approval):
        tx.update(action, state="dropped")
        self.refused(tx, f"The card was {approval.verdict}.")

    def refused(self, tx, reason):
        announce(tx, self.row.nest, reason, thread=self.row.id)


def use(call):
    mail = {"to": "sam@example.com", "subject": "Quince", "body": "Ripe."}
    move = UseTool(tool=call.rest, arguments=json.dumps(mail if call.rest == "send_mail" else {}), shown="Quince")
    call_tool(call.tx, call.tx.get(Thread, call.thread), "Quill", move)


@pytest.fixture(autouse=True)
async def hosted(nest):
    nest.features = [*FEATURES, Feature("chat", hosts={"thread": ThreadHost}, commands=[Command("use", use, r"\w+")])]
    await nest.restart()


@pytest.mark.parametrize(
    ("tool", "told"),
    [("list_files", "It ran: There are no files yet."), ("read_file", "Not here."), ("dance", "cannot use dance")],
)
async def test_a_call_in_a_thread_runs_or_is_refused_there(nest, tool, told):
    asked = await nest.say(f"@crows use {tool}")

    assert nest.post(told).thread == asked


async def test_a_card_in_a_thread_survives_a_restart_and_acts_once(nest):
    asked = await nest.say("@crows use send_mail")
    card = nest.card("A1")
    assert card.thread == asked and "Quill asks to use send_mail" in card.text and nest.smtp.mails == []

    await nest.restart()
    await nest.press(card, "Approve")
    await nest.press(card, "Approve")

    assert len(nest.smtp.mails) == 1 and nest.post("It ran: Sent to sam@example.com.").thread == asked


async def test_a_call_that_a_crash_cut_short_is_not_made_again(nest):
    await nest.say("@crows use send_mail")

    await nest.crash(lambda: nest.press(nest.card("A1"), "Approve"), "tool_ran", committed=False)
    await nest.start()

    assert len(nest.smtp.mails) == 1 and nest.post("Its outcome is unknown")


@pytest.mark.parametrize(("ending", "verdict"), [("stop", "voided"), ("reject A1", "rejected"), ("", "expired")])
async def test_without_a_yes_nothing_is_sent(nest, ending, verdict):
    await nest.say("@crows use send_mail")

    await (nest.command(ending) if ending else nest.wait(minutes=10))
    await nest.command("resume")
    await nest.command("approve A1")

    assert nest.smtp.mails == [] and nest.post(f"The card was {verdict}.")


async def test_forgetting_a_list_withdraws_and_erases_a_call_in_its_thread(nest):
    await nest.give("write the invite")
    await nest.reply("@crows use send_mail")

    await forget(nest, 1)
    await nest.command("approve A1")

    assert nest.smtp.mails == [] and stored(nest.home, "Quince") == []
