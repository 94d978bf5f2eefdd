"""`crows run` under load, through the Slack stand-in: 200 nests, and 100 events a second for 30 seconds."""

import asyncio
import os
import random
import sqlite3
import statistics
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from tests.standins.core import toml
from tests.standins.model import ModelServer
from tests.standins.slack import Slack
from tests.standins.slack.sockets import Envelope
from tests.standins.slack.workspace import APP_TOKEN, BOT_TOKEN, BOT_USER

NESTS, PEOPLE, RATE, SECONDS = 200, 50, 100, 30
MIX = {"chatter": 75, "status": 12, "mention": 10, "list": 3}


def send(slack: Slack, kind: str, person: str, channel: str, number: int) -> Envelope:
    if kind in ("status", "list"):
        return slack.command(
            person, channel, "status" if kind == "status" else f"write note {number}; plan day {number}"
        )
    text = f"<@{BOT_USER}> rook, question {number}?" if kind == "mention" else f"just chatting, {number}"
    return slack.write(person, channel, text)[1][0]


async def acknowledged(envelope: Envelope) -> float:
    began = time.perf_counter()
    await envelope.acked()
    return (time.perf_counter() - began) * 1000


async def drive(slack: Slack, database: Path) -> None:
    dice = random.Random(1)
    people = [slack.workspace.add_user(f"U{number:04}", f"person{number}") for number in range(PEOPLE)]
    channels = [slack.workspace.add_channel(f"C{number:04}", f"room-{number}") for number in range(NESTS)]
    for number, channel in enumerate(channels):
        await slack.command(people[number % PEOPLE], channel, "help").acked()
    kinds = dice.choices(list(MIX), list(MIX.values()), k=RATE * SECONDS)
    began, waits = time.perf_counter(), []
    for number, kind in enumerate(kinds):
        await asyncio.sleep(began + number / RATE - time.perf_counter())
        waits.append(
            asyncio.create_task(acknowledged(send(slack, kind, dice.choice(people), dice.choice(channels), number)))
        )
    times, sent = await asyncio.gather(*waits), Counter(kinds)
    with closing(sqlite3.connect(database)) as db:
        while db.execute(
            "select 1 from jobs where state = 'queued' union select 1 from posts where state = 'waiting'"
        ).fetchall():
            await asyncio.sleep(0.5)
    posts = [message for message in slack.workspace.messages if message.bot]
    got = {
        "status": sum(
            "Today in this nest" in str(one.blocks) or "No lists here" in str(one.blocks)
            for one in slack.workspace.ephemerals
        ),
        "mention": sum(
            post.username == "Rook" and "Start small" in post.text and "exchanges" not in str(post.blocks)
            for post in posts
        ),
        "list": sum("Report on" in post.text for post in posts),
    }
    percentiles = statistics.quantiles(times, n=100)
    print(f"{len(times):,} events in {NESTS} nests, all acknowledged: median {percentiles[49]:.0f} ms, ", end="")
    print(f"99th percentile {percentiles[98]:.0f} ms, slowest {max(times):.0f} ms.")
    print("Answered: " + ", ".join(f"{got[kind]} of {sent[kind]} ({kind})" for kind in got))


async def main() -> None:
    slack, model = Slack(), await ModelServer(0.2).start()
    await slack.start()
    with tempfile.TemporaryDirectory() as home:
        # The stand-in has no rate limits. Slack's own would allow far fewer than 100 answers a second.
        settings = {"bot_token": BOT_TOKEN, "app_token": APP_TOKEN, "api_url": slack.api_url, "pace_seconds": 0}
        Path(home, "crows.toml").write_text(toml({"owners": ["slack:U0000"], "slack": settings}))
        environ = os.environ | {"CROWS_HOME": home, "OPENAI_BASE_URL": model.url, "CROWS_MODEL": "stand-in"}
        process = await asyncio.create_subprocess_exec(sys.executable, "-m", "crows", "run", env=environ)
        try:
            await slack.sockets.greeted.wait()
            await drive(slack, Path(home, "crows.db"))
        finally:
            process.terminate()
            await process.wait()
    await slack.stop()
    await model.close()


if __name__ == "__main__":
    asyncio.run(main())
