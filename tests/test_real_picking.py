"""`make test-model`: the embedded model picks tasks out of minutes. Read what it prints.

    PICK_FROM=minutes.docx python -m pytest -q -s -m real_model tests/test_real_picking.py

prints what it picks from a file of your own.
"""

import os
from pathlib import Path

import pytest
from rich.console import Console

from crows.domain.items.item import items_of
from crows.models.embedded.weights import fetch_weights
from tests.stories.test_handing import hand

pytestmark = pytest.mark.real_model

MINUTES = """Choir committee, 12 October

Present: Noor, Felix, Greta. Apologies: Hamid.

The summer concert made a profit of £310, and the piano tuner has been paid.
Greta thought that the programme was too long, and several people agreed.

Felix will reserve the church for the carol service by the end of the month.
There was some talk of a tour abroad, but nothing was decided.

Noor agreed to order twenty copies of the new anthem. The heating was much better this term.

Greta is to send the rehearsal dates to all members.
"""


async def test_the_actions_are_picked_out_of_minutes_and_little_else(nest, monkeypatch):
    own = os.environ.get("PICK_FROM")
    monkeypatch.setattr("tests.nest.PATIENCE", 3600)
    nest.environ, nest.weights = {}, fetch_weights(nest.app.settings.embedded, Console())
    await nest.restart(work={"confirm_above": 10_000})

    await hand(nest, "", {Path(own).name: Path(own).read_bytes()} if own else {"minutes.txt": MINUTES.encode()})

    items = items_of(nest.app.db, 1)
    for item in items:
        print(f"\n#{item.number} {item.title}\n{item.notes}")
    print(*(f"\n{post.speaker}: {post.text}" for post in nest.transcript))
    assert all(item.quote and item.state == "queued" for item in items)
    if not own:
        quotes = " ".join(item.quote for item in items)
        assert all(action in quotes for action in ("church", "anthem", "rehearsal dates")) and len(items) <= 4
