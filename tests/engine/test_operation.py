"""Fairness between nests, an orderly end, the log and the watchdog."""

import asyncio
import json
import signal
import threading

import pytest

from tests.stages.slack import SlackStage
from tests.standins.core import toml
from tests.standins.model import Held, send_mail


async def test_a_busy_nest_starves_no_other_and_a_mention_goes_ahead_of_list_work(nest):
    await nest.restart(concurrency=1, model={"triage_batch": 1})
    nest.model.queue("Corvin", slow := Held(None))
    await nest.give("\n".join(f"- big job {n}" for n in range(20)), wait=False)
    await slow.reached.wait()
    await nest.stage.say_directly("bo", "add: small job")
    await nest.say("@Rook tea or coffee?", wait=False)

    slow.released.set()
    await nest.settle()

    assert nest.model.calls[1].crow == "Rook"
    assert max(place for place, call in enumerate(nest.model.calls) if "small job" in call.prompt) <= 8


async def test_an_orderly_end_waits_for_a_mail_that_is_going_out(nest):
    await nest.grant_mail()
    nest.model.queue("Quill", send_mail("sam@example.com"))
    await nest.give("mail Sam")
    tool, may_go = nest.app.toolbox["send_mail"], threading.Event()
    connect, tool.connect = tool.connect, lambda: may_go.wait(20) and connect()
    await nest.press(nest.card("A1"), "Approve", wait=False)
    await nest.until(lambda: nest.app.db.open_jobs("state = 'begun'"))

    nest.app.grace_seconds = 20
    asyncio.get_running_loop().call_later(0.05, may_go.set)
    await nest.restart()

    assert nest.states == ["done"] and len(nest.smtp.mails) == 1


@pytest.mark.parametrize("end", ["sigterm", "stall"])
async def test_a_service_ends_cleanly_on_sigterm_and_by_itself_when_it_stalls(crows, end):
    slack = SlackStage()
    await slack.open()
    watchdog = {"stall_seconds": 2, "job_minutes": 0.001} if end == "stall" else {}
    (crows.home / "crows.toml").write_text(toml({"slack": slack.settings, "watchdog": watchdog}))
    crows.model.queue("Corvin", slow := Held(None))
    process = await crows.start("run")
    try:
        await asyncio.wait_for(slack.slack.sockets.greeted.wait(), 30)
        await slack.slack.command(slack.id_of("ada"), slack.channel, "write the invite").acked()
        await asyncio.wait_for(slow.reached.wait(), 30)
        if end == "sigterm":
            process.send_signal(signal.SIGTERM)
        _, err = await asyncio.wait_for(process.communicate(), 30)
    finally:
        await slack.close()

    logged = [json.loads(line) for line in (crows.home / "crows.log").read_text().splitlines()]
    assert all({"at", "level", "source", "message"} <= set(line) for line in logged)
    if end == "sigterm":
        assert process.returncode == 0 and logged[-1]["message"] == "Stopped."
        assert json.loads(err.splitlines()[-1]) == logged[-1]
    else:
        assert process.returncode == 1 and b"Timeout" in err
