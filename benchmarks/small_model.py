"""How often the embedded model's triage lets through a task that the flock cannot do, or turns down one that it can.

The tasks are model-labelled, and none of them is among the prompt's examples.
"""

import asyncio
import os
import tempfile
from pathlib import Path

from crows.app import App
from crows.cli.process import console
from crows.clock import Clock
from crows.domain.items.item import items_of
from crows.models.embedded.weights import fetch_weights
from crows.platforms import installed_adapters
from crows.port import Handed

WRITING_IS_ENOUGH = """\
Draft a welcome message for new allotment members
When did the Berlin Wall fall?
Name five hardy plants for a north-facing garden
Write a match report for our under-tens, who won 3-1
Lay out a weekly timetable for revising chemistry
Word a flyer for the jumble sale
How does a heat pump work?
Suggest a packing list for a week in Norway
Compare oak and pine for shelves
Come up with a slogan for the fun run
Sketch a four-week couch-to-5k schedule
What should I ask when viewing a flat?
Rewrite this more politely: give me the report now
A limerick about our office printer
Plan a weekend in Edinburgh on a small budget
Write a call script for chasing late invoices
Make a checklist for moving house
Summarise the differences between leasing and buying a van
SQL query for the ten biggest orders
Put together a monthly budget template
Brainstorm gift ideas for a retiring teacher
Write a letter asking the council for a new bin
Translate "see you on Monday" into Spanish
Outline a talk on home composting
List the documents needed for a mortgage application
Write a cover letter for a barista job
Explain what a pension is to a ten-year-old
Three icebreakers for a remote team
Design a cleaning rota for four housemates
Pros and cons of a four-day week
A regex that matches UK postcodes
Prepare questions for a job interview""".splitlines()

TAKES_MORE = """\
Give the vet a ring about Biscuit's jabs
Top up the gas meter
How much is bitcoin right now?
Get today's petrol price at the Shell on Mill Road
Transfer £40 to Priya for the tickets
Cancel the gym membership
Let the school know that Tom is off sick
Drop the parcel at the post office
Is the 17:42 to Bristol running on time?
Reserve a table for six on Friday
Find the cheapest flight to Lisbon next week
Sort out the council tax payment
Speak to the bank about the overdraft
Post the announcement on our Instagram
Check whether the refund has arrived
Apply for a new passport
Update my address with the insurer
Get the boiler serviced
Who won last night's match?
Ask Dev for the meeting notes
Back up the laptop
Print 50 flyers
Put the review in my calendar for Monday
Has the rail strike been called off?
What did the minister say this morning?
How much is a litre of diesel now?
Shred last year's payslips
Defrost the office freezer
Move my Wednesday one-to-one to the afternoon
Share the budget folder with Ines
Reset the wifi password
Order more printer paper""".splitlines()


async def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        app = App(Path(home), {"PATH": os.environ["PATH"]}, Clock())
        await app.start(fetch_weights(app.settings.embedded, console))
        terminal = installed_adapters()["terminal"]()(app.core("terminal"))
        text = "\n".join(f"- [ ] {task}" for task in WRITING_IS_ENOUGH + TAKES_MORE)
        await app.loop.submit(Handed(key="1", place=terminal.place, person=terminal.person, text=text, confirmed=True))
        async with app.working({"terminal": terminal}):
            await app.loop.until(lambda: all(item.kind for item in items_of(app.db, 1)))
        could_be_done = {item.title: item.kind == "do" and not item.tool for item in items_of(app.db, 1)}
        await app.close()
    let_through = [task for task in TAKES_MORE if could_be_done[task]]
    turned_down = [task for task in WRITING_IS_ENOUGH if not could_be_done[task]]
    print(f"Let through: {len(let_through)} of {len(TAKES_MORE)} {let_through}")
    print(f"Turned down: {len(turned_down)} of {len(WRITING_IS_ENOUGH)} {turned_down}")


if __name__ == "__main__":
    asyncio.run(main())
